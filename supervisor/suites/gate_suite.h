#ifndef SUPERVISOR_SUITES_GATE_SUITE_H_
#define SUPERVISOR_SUITES_GATE_SUITE_H_

#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Runs every other suite in turn, and adds an error for each configuration that one left out.
void RunGate(Session& session, const std::vector<Configuration>& configurations);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_GATE_SUITE_H_
