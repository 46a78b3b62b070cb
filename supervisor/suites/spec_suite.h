#ifndef SUPERVISOR_SUITES_SPEC_SUITE_H_
#define SUPERVISOR_SUITES_SPEC_SUITE_H_

#include <cstdint>
#include <filesystem>
#include <vector>

#include "supervisor/build/matrix.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

struct Specs {
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> left_out;  // Scripts in the same folders.
};

// The specs that `operands` name. In a folder, those are the files with "spec" or "test" at the end
// of their names or, if there are none such, every .js file. Throws InputError if there is none, or
// one is unusable.
Specs FindSpecs(const std::vector<std::string>& operands);

// Those that the project file names.
Specs ProjectSpecs();
// The runtime's own.
Specs OwnSpecs();

// Runs them in one process for each configuration, and gives the number that were skipped. Each
// failed spec is a finding. With `verbose`, prints what each process printed.
uint64_t RunSpecs(Session& session, const Specs& specs,
                  const std::vector<Configuration>& configurations, bool verbose);

// Whether a spec of the file fails, or its process does. Nothing is printed or recorded.
bool SpecFails(Session& session, const std::filesystem::path& file,
               const Configuration& configuration);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_SPEC_SUITE_H_
