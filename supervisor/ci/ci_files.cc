#include "supervisor/ci/ci_files.h"

#include "base/errors.h"

namespace bridgefuzz {

int WriteWithCiFiles(const Options& options,
                     const std::function<int(const Options&)>& write_project) {
  if (options.ci) throw HarnessError("--ci cannot write a workflow yet");
  return write_project(options);
}

}  // namespace bridgefuzz
