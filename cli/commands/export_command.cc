#include "cli/command.h"
#include "supervisor/triage/export.h"

namespace bridgefuzz {

Command ExportCommand() {
  return {.name = "export",
          .summary = "Write a case as a Jasmine spec that also runs on NativeScript",
          .operands = Operands::kOne,
          .operand_name = "CASE",
          .flags = "-o! --mode --sanitizer --engine --no-build",
          .examples =
              R"(  ./bridgefuzz export corpora/seeds/release-waits-for-main.case -o release.spec.js
  ./bridgefuzz spec release.spec.js)",
          .run = ExportFile};
}

}  // namespace bridgefuzz
