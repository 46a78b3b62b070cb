#ifndef FUZZERS_CASE_PROMISE_SYNTAX_H_
#define FUZZERS_CASE_PROMISE_SYNTAX_H_

// The promises by name, as a project file states them.

#include <span>
#include <string_view>
#include <vector>

#include "fuzzers/case/contract.h"

namespace bridgefuzz {

struct PromiseSpec {
  std::string_view WordOf(const Promises& promises) const { return words[get(promises)]; }

  std::string_view key;
  std::vector<std::string_view> words;  // `get` and `set` use their indexes.
  size_t (*get)(const Promises& promises);
  void (*set)(Promises& promises, size_t word);
};

std::span<const PromiseSpec> AllPromises();

// Returns false if there is no such key or word.
bool SetPromise(Promises& promises, std::string_view key, std::string_view word);

// What an outside bridge promises where it says nothing.
Promises WeakestPromises();

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_PROMISE_SYNTAX_H_
