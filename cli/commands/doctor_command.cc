#include "cli/command.h"
#include "supervisor/build/doctor.h"
#include "supervisor/session/sanitizer_options.h"

namespace bridgefuzz {
namespace {

int DoctorMain(const Options& options) {
  const int code = ExamineMachine(options);
  if (code == 0) CheckSanitizerEnvironment();
  return code;
}

}  // namespace

Command DoctorCommand() {
  return {.name = "doctor",
          .summary = "Check this machine and how it behaves, or test an outside bridge's adapter",
          .flags = "--self-test --mode --sanitizer --engine --jobs --no-build --bridge",
          .examples = R"(  ./bridgefuzz doctor
  ./bridgefuzz doctor --self-test
  ./bridgefuzz doctor --bridge my-bridge)",
          .examines_environment = true,
          .run = DoctorMain};
}

}  // namespace bridgefuzz
