#ifndef FUZZERS_CASE_NEIGHBOURS_H_
#define FUZZERS_CASE_NEIGHBOURS_H_

#include <cstddef>
#include <vector>

#include "fuzzers/case/capabilities.h"
#include "fuzzers/case/case.h"

namespace bridgefuzz {

// Up to `count` cases that each differ from `original` by one edit: a line is left out, moved to
// another thread, given another argument, replaced, preceded by a new one, or raced in another
// order. They are all different, and always the same for one original. Any first few of them are a
// fair sample. As a mutant, a neighbour has no header lines and no `expect`.
std::vector<Case> NeighboursOf(const Case& original, CapabilitySet capabilities, size_t count);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_NEIGHBOURS_H_
