#ifndef FUZZERS_CASE_COSTS_H_
#define FUZZERS_CASE_COSTS_H_

// Rough costs of running lines, in units of one plain line. They only steer generation.

#include <cstddef>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

inline constexpr size_t kCollectionCost = 20;

// Of one run of the line.
size_t CostOf(const Operation& line);
// With every round of its `repeat` blocks.
size_t CostOf(const Case& input);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_COSTS_H_
