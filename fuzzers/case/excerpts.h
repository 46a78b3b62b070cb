#ifndef FUZZERS_CASE_EXCERPTS_H_
#define FUZZERS_CASE_EXCERPTS_H_

// Guesses at the small part of a long case that matters. They keep the case's names as they are,
// so the last one must be followed by RemoveOrphans().

#include <set>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

using NameSet = std::set<NameId>;

// These names, and all that share a line or a group with one of them.
NameSet WithRelated(const Case& whole, const NameSet& names);

// The lines that mention only these names, and those without which they cannot be created. Of the
// lines with no name, such as `gc`, one of each sort stays between any two of the others.
Case LinesAmong(Case whole, NameSet names);

// Of lines that differ only in their numbers, the first and the last.
Case WithoutRepeats(Case whole);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_EXCERPTS_H_
