#include "cli/command.h"
#include "supervisor/triage/shrink.h"

namespace bridgefuzz {

Command ShrinkCommand() {
  return {.name = "shrink",
          .summary = "Make a failing case as small as it can be while it fails the same way",
          .operands = Operands::kOne,
          .operand_name = "CASE",
          .flags = "-o! --time --mode --sanitizer --engine --fault --no-build --bridge",
          .examples = R"(  ./bridgefuzz shrink crash.case -o small.case
  ./bridgefuzz shrink crash.case -o small.case --fault my-change.patch --time 10m)",
          .run = ShrinkFile};
}

}  // namespace bridgefuzz
