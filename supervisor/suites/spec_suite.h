#ifndef SUPERVISOR_SUITES_SPEC_SUITE_H_
#define SUPERVISOR_SUITES_SPEC_SUITE_H_

#include <filesystem>
#include <vector>

#include "supervisor/build/matrix.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// The specs that `operands` name. In a folder, those are the files with "spec" or "test" at the end
// of their names or, if there are none such, every .js file. Throws InputError if there is none.
std::vector<std::filesystem::path> FindSpecs(const std::vector<std::string>& operands);

// Those that the project file names.
std::vector<std::filesystem::path> ProjectSpecs();
// The runtime's own.
std::vector<std::filesystem::path> OwnSpecs();

// Runs them in one process for each configuration. Each failed spec is a finding. With `verbose`,
// prints what each process printed.
void RunSpecs(Session& session, const std::vector<std::filesystem::path>& files,
              const std::vector<Configuration>& configurations, bool verbose);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_SPEC_SUITE_H_
