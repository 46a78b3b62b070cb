#ifndef FUZZERS_EXECUTOR_TRANSITIONS_H_
#define FUZZERS_EXECUTOR_TRANSITIONS_H_

// The search's signal from the model. A transition is one aspect of a line meeting a state, such as
// "`wrap` of a rooted object whose release is queued". Each has a counter, at a hash of it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fuzzers/model/world.h"

namespace bridgefuzz {

// The name that is its first argument.
std::optional<NameId> SubjectOf(const Action& action);

// Running a case sets them, and whoever reads them clears them. The memory is static, so libFuzzer
// may be given it.
std::span<uint8_t> TransitionCounters();

// As a case with so many names begins.
void ForgetPasts(size_t names);

// Where the transition first happened, if its counter is set.
Origin OriginOfTransition(size_t counter);

// For an action that is about to begin. `line` is the index of its operation, or of its group's
// last.
void NoteTransition(const World& world, const Action& action, RuntimeId runtime, Place place,
                    uint32_t line);

// For the preemptions of a group that has ended.
void NoteInterleaving(std::span<const Frame> lines, std::span<const TimeSlice> time_slices,
                      uint32_t line);

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_TRANSITIONS_H_
