#ifndef FUZZERS_CASE_MUTATOR_H_
#define FUZZERS_CASE_MUTATOR_H_

#include <cstdint>

#include "fuzzers/case/case.h"
#include "fuzzers/case/generator.h"

namespace bridgefuzz {

// The results of both have no `expect`, `mode`, `engine`, `sanitizer` or `strict` line, since those
// were claims about the original, and no operation from outside `space`.

Case MutateCase(Case original, const CaseSpace& space, uint64_t seed);
Case CrossOver(Case first, Case second, const CaseSpace& space, uint64_t seed);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_MUTATOR_H_
