#ifndef FUZZERS_CASE_SCALING_H_
#define FUZZERS_CASE_SCALING_H_

// Makes a small case a large one, by `repeat` blocks.

#include <cstddef>
#include <cstdint>

#include "fuzzers/case/case.h"
#include "fuzzers/case/generator.h"
#include "fuzzers/case/random.h"

namespace bridgefuzz {

// From 3 to some thousands, near a power of two and mostly just above it: that is where tables
// grow, batches end and counters wrap.
int32_t DrawSize(Random& random);

// Makes many copies of some of the case's objects, or repeats a span of its lines, or both. If the
// space has runtimes, it mostly moves the case into a further one too.
void ScaleUp(Case& edited, const CaseSpace& space, Random& random);

Case GenerateLargeCase(const CaseSpace& space, Random& random);

// Halves the largest block until the case costs no more.
void LimitCost(Case& edited, size_t cost);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_SCALING_H_
