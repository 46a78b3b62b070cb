#include "cli/command.h"
#include "supervisor/suites/script_run.h"

namespace bridgefuzz {

Command RunCommand() {
  return {.name = "run",
          .summary = "Run a script on the bridge, until its event loop is idle",
          .operands = Operands::kOne,
          .operand_name = "SCRIPT.js",
          .flags = "--mode --sanitizer --engine --fault --no-build",
          .examples = R"(  ./bridgefuzz run app.js
  ./bridgefuzz run app.js --mode canary/all --sanitizer tsan)",
          .run = RunScriptFile};
}

}  // namespace bridgefuzz
