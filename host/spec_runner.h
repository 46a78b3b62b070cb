#ifndef HOST_SPEC_RUNNER_H_
#define HOST_SPEC_RUNNER_H_

#include <filesystem>
#include <vector>

#include "host/exit_code.h"
#include "host/script_host.h"

namespace bridgefuzz {

struct SpecRequest {
  std::filesystem::path jasmine;  // jasmine-core's jasmine.js
  // Gets a line of JSON for each spec as it ends, for each warning, and when all have ended. May be
  // empty.
  std::filesystem::path results;
  std::vector<std::filesystem::path> files;
};

// Once in a process.
HostExit RunSpecs(ScriptHost& host, const SpecRequest& request);

}  // namespace bridgefuzz

#endif  // HOST_SPEC_RUNNER_H_
