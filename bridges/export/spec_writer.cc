#include "bridges/export/spec_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/text.h"
#include "bridges/driver/scripts.h"

namespace bridgefuzz {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kPlayer =
#include "bridges/export/player.js.inc"
    ;
constexpr std::string_view kStandIn =
#include "bridges/export/stand_in.js.inc"
    ;

constexpr std::string_view kModesMarker = "// Exported by bridgefuzz for the modes:";

std::string Literal(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

std::string Program(const RecordedRun& run) {
  std::string text = fmt::format("failure: {}, steps: [\n", Literal(run.failure));
  for (const Exchange& exchange : run.exchanges) {
    Json step = {
        {"line", exchange.label}, {"requests", exchange.requests}, {"answer", exchange.digest}};
    if (exchange.has_latitude) step["open"] = true;
    if (exchange.release_waits) step["releaseWaits"] = true;
    text += fmt::format("      {},\n", Literal(step));
  }
  return text + "    ]";
}

// Modes of which the model expects the same share their steps.
std::string CaseLiteral(const RecordedCase& recorded) {
  std::map<std::string, std::vector<std::string_view>> modes_by_program;
  for (const auto& [mode, run] : recorded.runs)
    modes_by_program[Program(run)].push_back(ModeName(mode));
  std::vector<std::string> names;
  for (const Name& name : recorded.input.names) names.push_back(name.text);
  std::string text =
      fmt::format("  {{ title: {}, names: {}, needsLibrary: {}, leftOut: {}, programs: [\n",
                  Literal(recorded.title), Literal(names), NeedsFixtureLibrary(recorded.input),
                  Literal(recorded.left_out));
  for (const auto& [program, modes] : modes_by_program) {
    text += fmt::format("    {{ modes: {}, {} }},\n", Literal(modes), program);
  }
  return text + "  ] },\n";
}

}  // namespace

bool NeedsFixtureLibrary(const Case& input) {
  using enum Opcode;
  constexpr std::array kOnlyScript = {kSetVia,        kUnset,       kUnlink,
                                      kFollow,        kWeakMapLink, kWeakMapDelete,
                                      kWeakSetDelete, kUnregister,  kReleaseProxy};
  return std::ranges::any_of(input.operations, [&](const Operation& line) {
    return line.runtime || line.nested ||
           (line.spec().area != Area::kCore && std::ranges::count(kOnlyScript, line.opcode) == 0);
  });
}

std::string WriteSpec(const std::vector<RecordedCase>& cases, CapabilitySet capabilities) {
  std::set<Mode> modes;
  std::string literals;
  for (const RecordedCase& recorded : cases) {
    for (const auto& [mode, run] : recorded.runs) modes.insert(mode);
    literals += CaseLiteral(recorded);
  }
  std::vector<std::string_view> names;
  for (const Mode mode : modes) names.push_back(ModeName(mode));
  return fmt::format(
      "{} {}\n\ndescribe(\"bridgefuzz\", function () {{\nconst cases = [\n{}];\n\n"
      "function makeAdapter(globalThis) {{\n{}return globalThis.fuzzAdapter;\n}}\n\n"
      "function makeAgent(adapter, workerScript, onQuit) {{\n{}}}\n\n{}\n{}}});\n",
      kModesMarker, fmt::join(names, " "), literals, NativeScriptAdapter(), AgentBody(capabilities),
      kStandIn, kPlayer);
}

std::vector<Mode> ModesOfExport(std::string_view spec) {
  std::vector<Mode> modes;
  const size_t marker = spec.find(kModesMarker);
  if (marker > 3) return modes;  // Only a byte-order mark may come first.
  std::istringstream words(std::string(Lines(spec.substr(marker + kModesMarker.size())).at(0)));
  for (std::string word; words >> word;) {
    if (const std::optional<Mode> mode = ParseMode(word)) modes.push_back(*mode);
  }
  return modes;
}

}  // namespace bridgefuzz
