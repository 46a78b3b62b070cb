#ifndef FUZZERS_CASE_MUTATOR_H_
#define FUZZERS_CASE_MUTATOR_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "fuzzers/case/case.h"
#include "fuzzers/case/generator.h"

namespace bridgefuzz {

// Readies the lines of `donor` to join those of `receiver`, which gets their names and blocks. With
// `shares_names`, they take over those of the same text, which are of the same kind once both cases
// have canonical names.
void Adopt(Case& receiver, Case& donor, bool shares_names);

// The results of all these have no `expect`, `mode`, `engine`, `sanitizer` or `strict` line, since
// those were claims about the original, and no operation from outside `space`.

Case MutateCase(Case original, const CaseSpace& space, uint64_t seed);
Case CrossOver(Case first, Case second, const CaseSpace& space, uint64_t seed);

struct Child {
  Case input;
  size_t planned_lines = 0;  // The first so many are what it was bred for. The rest are random.
};

// The search's step from saved cases: a crossover if there is a partner, and perhaps a mutation.
// Then it grows at its end, and in a space for scale it gets `repeat` blocks.
Child BreedCase(Case parent, std::optional<Case> partner, const CaseSpace& space, uint64_t seed);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_MUTATOR_H_
