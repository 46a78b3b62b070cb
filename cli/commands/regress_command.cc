#include "cli/command.h"
#include "supervisor/triage/regression.h"

namespace bridgefuzz {

Command RegressCommand() {
  return {.name = "regress",
          .summary = "Turn a finding into a regression case, which `test` and `gate` run",
          .operands = Operands::kOne,
          .operand_name = "ID|FINDING|CASE",
          .flags = "--name -o --mode --no-build",
          .examples = R"(  ./bridgefuzz regress 3f2a91c0 --name release-on-background-queue
  ./bridgefuzz regress nightly/findings/3f2a91c0)",
          .run = SaveRegression};
}

}  // namespace bridgefuzz
