#include "cli/command.h"
#include "supervisor/build/doctor.h"

namespace bridgefuzz {

Command DoctorCommand() {
  return {.name = "doctor",
          .summary = "Explain what is missing on this machine",
          .flags = "--self-test --mode --sanitizer --engine --jobs --no-build",
          .examples = R"(  ./bridgefuzz doctor
  ./bridgefuzz doctor --self-test)",
          .run = ExamineMachine};
}

}  // namespace bridgefuzz
