#include "cli/command.h"
#include "supervisor/ci/ci_files.h"
#include "supervisor/example_project.h"

namespace bridgefuzz {
namespace {

int InitMain(const Options& options) { return WriteWithCiFiles(options, WriteExampleProject); }

}  // namespace

Command InitCommand() {
  return {.name = "init",
          .summary = "Write a small project, with classes, scripts and specs of its own",
          .operands = Operands::kAny,
          .operand_name = "DIR",
          .flags = "--from --bridge? --ci --source",
          .examples = R"(  ./bridgefuzz init ../my-project
  ./bridgefuzz init --ci
  ./bridgefuzz init --bridge ../my-bridge)",
          .uses_project = false,
          .run = InitMain};
}

}  // namespace bridgefuzz
