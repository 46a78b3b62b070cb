#ifndef SUPERVISOR_SUITES_SCRIPT_RUN_H_
#define SUPERVISOR_SUITES_SCRIPT_RUN_H_

#include <filesystem>

#include "supervisor/options.h"

namespace bridgefuzz {

// Throws InputError if it cannot be read, or is UTF-16. For a command to call before a long build.
void CheckScriptFile(const std::filesystem::path& script);

// Runs the script that the operand names, attached to the terminal, in each configuration.
// Returns the exit code, or throws InputError or HarnessError.
int RunScriptFile(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_SCRIPT_RUN_H_
