#ifndef SUPERVISOR_SUITES_UNIT_SUITE_H_
#define SUPERVISOR_SUITES_UNIT_SUITE_H_

#include <vector>

#include "supervisor/build/matrix.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// Builds and runs every test that CMake registers, in each variant, and then the command line's
// own, which only the release build has. Each failed test is a finding.
void RunUnitTests(Session& session, const std::vector<Variant>& variants);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_UNIT_SUITE_H_
