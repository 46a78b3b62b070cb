#include <fmt/format.h>

#include "base/console.h"
#include "cli/command.h"
#include "fuzzers/case/catalog.h"
#include "fuzzers/case/operation_table.h"
#include "fuzzers/case/targets.h"
#include "supervisor/build/binaries.h"
#include "supervisor/search/parser_targets.h"

namespace bridgefuzz {
namespace {

int OperationsMain(const Options&) {
  std::string text = OperationHelp() + "\nFuzz targets:\n";
  for (const TargetSpec& target : kTargets)
    text += fmt::format("  {:<16}{}\n", target.name, target.help);
  for (const ParserTarget& target : kParserTargets)
    text += fmt::format("  {:<16}{}\n", target.name, target.help);
  if (!TheCatalog().empty()) text += "\nThe project's:\n";
  for (const ProjectClass& cls : TheCatalog().classes) {
    if (cls.has_plain_init) text += fmt::format("  new X {}\n", cls.name);
    for (const Routine& maker : cls.makers)
      text += fmt::format("  make X {} {}\n", cls.name, maker.name);
    for (const Routine& method : cls.class_methods)
      text += fmt::format("  invoke-class {} {}\n", cls.name, method.name);
    if (!cls.has_plain_init && cls.makers.empty())
      text += fmt::format("  for a {} from `take`:\n", cls.name);
    for (const Routine& method : cls.methods) text += fmt::format("    invoke X {}\n", method.name);
  }
  for (const Routine& script : TheCatalog().scripts)
    text += fmt::format("  script {}\n", script.name);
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
