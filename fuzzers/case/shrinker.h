#ifndef FUZZERS_CASE_SHRINKER_H_
#define FUZZERS_CASE_SHRINKER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "fuzzers/case/case.h"
#include "fuzzers/case/excerpts.h"

namespace bridgefuzz {

struct ShrinkResult {
  Case shrunk;
  size_t attempts = 0;    // Calls of the predicate.
  bool finished = false;  // False if the deadline came while there was more to try.
};

// What is known of the failure, and of the cost of an attempt. A wrong hint only wastes attempts.
struct ShrinkHints {
  std::optional<size_t> failing_line = {};  // An index into Case::operations.
  NameSet named = {};                       // Besides the names on that line.
  // If it says no, shrinking ends there, as it does at the deadline.
  std::function<bool(const Case& candidate)> has_time_for = {};
};

// Makes `failing` as small and plain as it can while `still_fails` holds. The predicate is asked
// only about cases that pass strict parsing, never twice about one, and not after the deadline.
// The `mode`, `engine`, `sanitizer` and `strict` lines are kept.
ShrinkResult ShrinkCase(Case failing, const std::function<bool(const Case&)>& still_fails,
                        std::chrono::steady_clock::time_point deadline, ShrinkHints hints = {});

// Only removes lines, in one pass, and so takes about one attempt for each line that stays.
ShrinkResult TrimCase(Case whole, const std::function<bool(const Case&)>& still_holds,
                      std::chrono::steady_clock::time_point deadline);

// A guess at the lines that led to `origin`, which takes no attempt. They come no later, and are
// not among the `skipped`. With a subject, they are about it, about the names that share a line or
// a group with it, about runtimes, or about nothing.
Case LinesLeadingTo(Case whole, const Origin& origin, std::span<const uint32_t> skipped);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_SHRINKER_H_
