#ifndef SUPERVISOR_EXAMPLE_PROJECT_H_
#define SUPERVISOR_EXAMPLE_PROJECT_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Copies examples/gallery into the folder that the operand names. It overwrites nothing.
// Returns the exit code, or throws InputError or HarnessError.
int WriteExampleProject(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_EXAMPLE_PROJECT_H_
