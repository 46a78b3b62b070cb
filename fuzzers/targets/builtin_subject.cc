#include <algorithm>
#include <iterator>

#include "bridges/builtin/builtin_bridge.h"
#include "fuzzers/targets/subject.h"
#include "project/loader.h"
#include "sanitizers/edge_counters.h"

namespace bridgefuzz::subject {

void Load(std::span<char*> /*arguments*/) { LoadProject(); }

std::vector<Mode> Modes() {
  std::vector<Mode> modes;
  std::ranges::copy_if(kAllModes, std::back_inserter(modes), BuiltinSupports);
  return modes;
}

std::string EngineVersion() { return BuiltinEngineVersion(); }

std::unique_ptr<Bridge> Start(OptionSet options) { return StartBuiltinBridge(options); }

std::vector<std::span<const uint8_t>> EdgeCounters() {
  return {sanitizers::OwnEdges().counters, ProjectEdges().counters};
}

void CheckProject() {
  const auto started = StartBuiltinBridge();
  CheckProjectScripts();
}

}  // namespace bridgefuzz::subject
