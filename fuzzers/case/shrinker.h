#ifndef FUZZERS_CASE_SHRINKER_H_
#define FUZZERS_CASE_SHRINKER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

struct ShrinkResult {
  Case shrunk;
  size_t attempts = 0;    // Calls of the predicate.
  bool finished = false;  // False if the deadline came while there was more to try.
};

// Makes `failing` as small and plain as it can while `still_fails` holds. The predicate is asked
// only about cases that pass strict parsing, never twice about one, and not after the deadline.
// The `mode`, `engine`, `sanitizer` and `strict` lines are kept.
ShrinkResult ShrinkCase(Case failing, const std::function<bool(const Case&)>& still_fails,
                        std::chrono::steady_clock::time_point deadline);

// Only removes lines, in one pass, and so takes about one attempt for each line that stays.
ShrinkResult TrimCase(Case whole, const std::function<bool(const Case&)>& still_holds,
                      std::chrono::steady_clock::time_point deadline);

// A guess at the lines that led to `origin`, which takes no attempt. They come no later, and are
// not among the `skipped`. With a subject, they are about it, about the names that share a line or
// a group with it, about runtimes, or about nothing.
Case LinesLeadingTo(Case whole, const Origin& origin, std::span<const uint32_t> skipped);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_SHRINKER_H_
