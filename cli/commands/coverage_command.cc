#include "cli/command.h"
#include "supervisor/measure/coverage.h"

namespace bridgefuzz {

Command CoverageCommand() {
  return {
      .name = "coverage",
      .summary = "Write an llvm-cov report of the lines that cases run, in a project or runtime/",
      .flags = "--corpus --at-least --mode --engine --jobs --out",
      .examples = R"(  ./bridgefuzz coverage
  ./bridgefuzz coverage --corpus out/corpus --out out/coverage
  ./bridgefuzz coverage --at-least runtime/lifetime=95,runtime=85)",
      .results = Results::kOtherFiles,
      .run = MeasureCoverage};
}

}  // namespace bridgefuzz
