#include <fmt/format.h>

#include "cli/binaries.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/parser_targets.h"
#include "fuzzers/case/operation_table.h"
#include "fuzzers/case/targets.h"

namespace bridgefuzz {
namespace {

int OperationsMain(const Options&) {
  std::string text = OperationHelp() + "\nFuzz targets:\n";
  for (const TargetSpec& target : kTargets)
    text += fmt::format("  {:<16}{}\n", target.name, target.help);
  for (const ParserTarget& target : kParserTargets)
    text += fmt::format("  {:<16}{}\n", target.name, target.help);
  text += "\nFaults:\n";
  for (const Fault& fault : BuiltInFaults()) text += fmt::format("  {}\n", fault.name);
  Print(text);
  return 0;
}

}  // namespace

Command OperationsCommand() {
  return {.name = "operations",
          .summary = "List the operations of a case, the fuzz targets and the faults",
          .examples = "  ./bridgefuzz operations | grep weak",
          .run = OperationsMain};
}

}  // namespace bridgefuzz
