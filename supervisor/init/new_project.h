#ifndef SUPERVISOR_INIT_NEW_PROJECT_H_
#define SUPERVISOR_INIT_NEW_PROJECT_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Writes a project file for the code that --from names, into the folder that the operand names, and
// says what will be fuzzed and what will not. It overwrites nothing. Returns the exit code, or
// throws InputError or HarnessError.
int WriteNewProject(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_INIT_NEW_PROJECT_H_
