#ifndef SUPERVISOR_SUITES_SCORE_SUITE_H_
#define SUPERVISOR_SUITES_SCORE_SUITE_H_

#include <string>
#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Plants each fault in turn, and records how long fuzzing from nothing takes to fail.
void ScoreFaults(Session& session, const std::vector<Configuration>& configurations,
                 const std::vector<std::string>& faults);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_SCORE_SUITE_H_
