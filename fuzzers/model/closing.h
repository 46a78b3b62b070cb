#ifndef FUZZERS_MODEL_CLOSING_H_
#define FUZZERS_MODEL_CLOSING_H_

// The lines with which a case is closed, so that the leak check has nothing to excuse.

#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/model/world.h"

namespace bridgefuzz {

// Looks once more at every object whose properties or weak entries must have survived, and ends
// every runtime but the first.
std::vector<Operation> LastLook(const World& world);

// Empties the variables and gives up the case's own retains. A -dealloc may take new ones.
std::vector<Operation> LettingGo(const World& world);

// Removes the edges of cycles that no collector can see through: native retains, canary state and
// signal handlers.
std::vector<Operation> CycleBreaking(const World& world);

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_CLOSING_H_
