#ifndef SUPERVISOR_CI_CI_FILES_H_
#define SUPERVISOR_CI_CI_FILES_H_

#include <functional>

#include "supervisor/options.h"

namespace bridgefuzz {

// Calls `write_project`, unless --ci alone is asked of a project that exists, and then writes what
// --ci asks for. Returns the exit code, or throws InputError or HarnessError.
int WriteWithCiFiles(const Options& options,
                     const std::function<int(const Options&)>& write_project);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_CI_CI_FILES_H_
