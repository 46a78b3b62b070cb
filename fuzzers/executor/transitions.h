#ifndef FUZZERS_EXECUTOR_TRANSITIONS_H_
#define FUZZERS_EXECUTOR_TRANSITIONS_H_

#include "fuzzers/model/world.h"

namespace bridgefuzz {

// Sets the counters of Executor::TransitionCounters() for an action that is about to begin.
void NoteTransition(const World& world, const Action& action, RuntimeId runtime, Place place);

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_TRANSITIONS_H_
