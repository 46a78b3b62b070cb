#include "cli/command.h"
#include "supervisor/triage/export.h"

namespace bridgefuzz {

Command ExportCommand() {
  return {.name = "export",
          .summary = "Write cases as a Jasmine spec that also runs on NativeScript",
          .operands = Operands::kOneOrMore,
          .operand_name = "CASE|DIR",
          .flags = "-o! --mode --sanitizer --engine --fault --no-build",
          .examples =
              R"(  ./bridgefuzz export corpora/seeds/release-waits-for-main.case -o release.spec.js
  ./bridgefuzz export corpora/regressions -o regressions.spec.js
  ./bridgefuzz export finding.case -o finding.spec.js --fault off-thread-release
  ./bridgefuzz spec release.spec.js)",
          .run = ExportCases};
}

}  // namespace bridgefuzz
