// The binary takes --plan=FILE, which is a LaunchPlan.

#include "bridges/external/external_bridge.h"
#include "fuzzers/targets/arguments.h"
#include "fuzzers/targets/subject.h"

namespace bridgefuzz::subject {
namespace {

LaunchPlan& Plan() {
  static LaunchPlan plan;
  return plan;
}

}  // namespace

void Load(std::span<char*> arguments) {
  const auto files = ArgumentValues(arguments, "--plan=");
  if (files.empty()) ExitWithUsageError("only `bridgefuzz --bridge` can start this binary");
  Plan() = ReadLaunchPlan(files.back());
}

std::vector<Mode> Modes() {
  std::vector<Mode> modes;
  for (const auto& [mode, contract] : Plan().contracts) modes.push_back(mode);
  return modes;
}

std::string EngineVersion() { return {}; }

std::unique_ptr<Bridge> Start(OptionSet /*options*/) { return MakeExternalBridge(Plan()); }

std::vector<std::span<const uint8_t>> EdgeCounters() { return {}; }

void CheckProject() { ExitWithUsageError("an outside bridge runs no project's code"); }

}  // namespace bridgefuzz::subject
