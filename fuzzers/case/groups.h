#ifndef FUZZERS_CASE_GROUPS_H_
#define FUZZERS_CASE_GROUPS_H_

// `together` groups and their schedules.

#include <cstddef>
#include <span>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

class Random;

// The lines from `first` to the end of its group, or that line alone.
std::span<const Operation> GroupAt(const Case& owner, size_t first);

// Leaves only groups of two lines or more, each on its own thread and fit to run in one, and only
// slices of their threads. A line that does not fit runs alone.
void TidyGroups(Case& edited);

// After Burckhardt et al.'s PCT: the lines get random priorities, and at up to three random points
// the one that is running drops to the lowest.
Schedule DrawSchedule(std::span<const Operation> lines, Random& random);

// Moves, adds or removes one context switch.
void NudgeSchedule(Schedule& schedule, std::span<const Operation> lines, Random& random);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_GROUPS_H_
