#ifndef FUZZERS_EXECUTOR_TRANSITIONS_H_
#define FUZZERS_EXECUTOR_TRANSITIONS_H_

#include <span>

#include "fuzzers/model/world.h"

namespace bridgefuzz {

// Sets the counters of Executor::TransitionCounters() for an action that is about to begin.
void NoteTransition(const World& world, const Action& action, RuntimeId runtime, Place place);

// The same for each preemption: where, of which operation, and in favour of which.
void NoteInterleaving(Mode mode, std::span<const Frame> lines, std::span<const Stint> stints);

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_TRANSITIONS_H_
