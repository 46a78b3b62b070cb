#ifndef CLI_UNIT_SUITE_H_
#define CLI_UNIT_SUITE_H_

#include <vector>

#include "cli/matrix.h"
#include "cli/session.h"

namespace bridgefuzz {

// Builds and runs every test that CMake registers, in each variant, and then the command line's
// own, which only the release build has. Each failed test is a finding.
void RunUnitTests(Session& session, const std::vector<Variant>& variants);

}  // namespace bridgefuzz

#endif  // CLI_UNIT_SUITE_H_
