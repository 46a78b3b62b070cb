#ifndef SUPERVISOR_SUITES_TEST_STAGES_H_
#define SUPERVISOR_SUITES_TEST_STAGES_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Runs the stages that --only names, or all, and prints a table of them.
// Returns the exit code, or throws InputError or HarnessError.
int RunTestStages(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_TEST_STAGES_H_
