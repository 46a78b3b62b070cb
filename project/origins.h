#ifndef PROJECT_ORIGINS_H_
#define PROJECT_ORIGINS_H_

// Where a case can get an instance of a class. Classes are indices into Catalog::classes.

#include <cstdint>
#include <set>

#include "fuzzers/case/catalog.h"

namespace bridgefuzz {

bool Takes(const Routine& routine, int32_t cls);

// Whether instances come from the methods of `source`, which is never given one.
bool Produces(const ProjectClass& source, int32_t cls);

// The classes for which some sequence of lines makes an instance.
std::set<int32_t> Makeable(const Catalog& catalog);

}  // namespace bridgefuzz

#endif  // PROJECT_ORIGINS_H_
