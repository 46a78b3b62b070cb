#include "cli/command.h"
#include "supervisor/example_project.h"

namespace bridgefuzz {

Command InitCommand() {
  return {.name = "init",
          .summary = "Write a small project, with classes, scripts and specs of its own",
          .operands = Operands::kAny,
          .operand_name = "DIR",
          .flags = "--bridge?",
          .examples = R"(  ./bridgefuzz init ../my-project
  ./bridgefuzz init --bridge ../my-bridge)",
          .uses_project = false,
          .run = WriteExampleProject};
}

}  // namespace bridgefuzz
