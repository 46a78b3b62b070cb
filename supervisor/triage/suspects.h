#ifndef SUPERVISOR_TRIAGE_SUSPECTS_H_
#define SUPERVISOR_TRIAGE_SUSPECTS_H_

#include "supervisor/session/session.h"
#include "supervisor/triage/reduction.h"

namespace bridgefuzz {

// Runs the neighbours of a finding's case for a few seconds, or until `deadline`, and gives it the
// lines that best tell those that fail like it from those that pass. It gets none if the code has
// no edge counters, or if each run would take seconds, as for a hang, a long case or what shows
// only as the process ends.
void FindSuspects(Session& session, const Configuration& configuration,
                  const Reproducer& reproducer, Finding& finding,
                  Clock::time_point deadline = Clock::time_point::max());

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_SUSPECTS_H_
