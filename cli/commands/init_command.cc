#include "cli/command.h"
#include "supervisor/ci/ci_files.h"
#include "supervisor/example_project.h"
#include "supervisor/init/new_project.h"

namespace bridgefuzz {
namespace {

int InitMain(const Options& options) {
  return WriteWithCiFiles(options, options.from.empty() ? WriteExampleProject : WriteNewProject);
}

}  // namespace

Command InitCommand() {
  return {.name = "init",
          .summary = "Write a project file for your sources, or a small example project",
          .operands = Operands::kAny,
          .operand_name = "DIR",
          .flags = "--from --bridge? --ci --source",
          .examples = R"(  ./bridgefuzz init --from Sources
  ./bridgefuzz init ../my-project
  ./bridgefuzz init --ci
  ./bridgefuzz init --bridge ../my-bridge)",
          .uses_project = false,
          .run = InitMain};
}

}  // namespace bridgefuzz
