#ifndef FUZZERS_EXPLORER_RACES_H_
#define FUZZERS_EXPLORER_RACES_H_

// Every interleaving of two moves, up to a number of preemptions.

#include <span>
#include <vector>

#include "fuzzers/case/outcome.h"
#include "fuzzers/explorer/sequences.h"

namespace bridgefuzz {

inline constexpr int kMaxPreemptions = 2;

// Two moves that start at once, after a shortest sequence that reaches some state.
struct Race {
  // Whether several objects can run it in one case, without meeting each other's moves.
  bool CanShareCase() const;
  // From the object's creation to the end of the group.
  size_t LineCount() const { return 1 + approach.moves().size() + 2; }

  Subject subject;
  Sequence approach;
  Move on_main;
  Move in_background;
};

// Each pair of applicable moves, from each state of a plain and of an extended object that `depth`
// moves can reach. Like the model's own feedback, a state tells 0, 1 and more owners apart, and
// says only whether there are facts.
std::vector<Race> RacesOf(const Promises& promises, int depth);

// An object and a group for each schedule. Afterwards the variables let go and a collection
// follows, which tests each wrapper's protection.
Case CaseOf(const Race& race, std::span<const Schedule> schedules);

// Those with no preemption.
std::vector<Schedule> FirstSchedules();

// Those that follow a run up to a point after its last preemption, and preempt there. From the
// first schedules on, this gives each interleaving exactly once.
std::vector<Schedule> NextSchedules(std::span<const TimeSlice> run);

}  // namespace bridgefuzz

#endif  // FUZZERS_EXPLORER_RACES_H_
