#ifndef SUPERVISOR_SUITES_BRIDGE_PROBES_H_
#define SUPERVISOR_SUITES_BRIDGE_PROBES_H_

// What `doctor --bridge` does.

#include <string>
#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Prints which operations work and which promises appear to hold. Returns the exit code: 1 if an
// operation fails, or a declared promise is broken.
int ExamineBridge(Session& session, const std::vector<Configuration>& configurations);

// In operation_probes.cc: a short case for each way of writing each operation. Its last line is the
// one that it is about.
std::vector<Case> OperationProbes();

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_BRIDGE_PROBES_H_
