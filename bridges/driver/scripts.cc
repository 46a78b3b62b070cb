#include "bridges/driver/scripts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include "fuzzers/case/catalog.h"
#include "fuzzers/fixtures/link/wire.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kDriver =
#include "bridges/driver/driver.js.inc"
    ;
constexpr std::string_view kObjcCrossings =
#include "bridges/driver/objc_crossings.js.inc"
    ;
constexpr std::string_view kGobjectCrossings =
#include "bridges/driver/gobject_crossings.js.inc"
    ;
constexpr std::string_view kAgent =
#include "bridges/driver/agent.js.inc"
    ;
constexpr std::string_view kStressRound =
#include "bridges/driver/stress_round.js.inc"
    ;

std::string ProjectVocabulary() {
  std::vector<std::string> classes;
  for (const ProjectClass& cls : TheCatalog().classes) {
    std::vector<std::string_view> overridden;
    std::vector<std::string_view> inherited;
    for (const Routine& method : cls.methods)
      (method.can_be_overridden ? overridden : inherited).push_back(method.name);
    classes.push_back(fmt::format("{{name: {:?}, isDeclared: {}, overridden: {}, inherited: {}}}",
                                  cls.name, cls.is_declared, overridden, inherited));
  }
  std::vector<std::string> scripts;
  for (const Routine& script : TheCatalog().scripts) {
    scripts.push_back(
        fmt::format("{{name: {:?}, file: {}}}", script.name, ScriptString(script.file)));
  }
  return fmt::format("{{classes: [{}], selectors: {}, scripts: [{}], forms: {}}}",
                     fmt::join(classes, ", "), TheCatalog().selectors, fmt::join(scripts, ", "),
                     kFormNames);
}

// The tables that C++ and the driver share, so that the driver is written in words.
std::string Vocabulary(std::string_view project) {
  std::vector<std::string> operations;
  for (const OperationSpec& spec : AllOperations()) {
    std::vector<std::vector<std::string_view>> choices;
    for (const ArgumentSpec& argument : spec.Arguments()) {
      auto& words = choices.emplace_back();
      if (!argument.IsWord()) continue;
      for (int32_t i = 0; i < argument.ChoiceCount(); ++i) words.push_back(argument.ChoiceWord(i));
    }
    operations.push_back(fmt::format("{{name: {:?}, choices: {}}}",
                                     kOpcodeNames[static_cast<size_t>(spec.opcode)], choices));
  }
  return fmt::format(
      "{{operations: [{}],\ncommands: {}, shapes: {}, counters: {}, roles: {}, statuses: {}, "
      "callbacks: {}, nil: {}, nameless: {}, overrideBonus: {}, project: {}}}",
      fmt::join(operations, ",\n"), kCommandNames, kShapeNames, kCounterNames, Sighting::kRoleNames,
      Reply::kStatusNames, Callback::kKindNames, kNil, kStranger, kOverrideBonus, project);
}

}  // namespace

std::vector<Script> DriverScripts(std::vector<Script> last) {
  std::vector<Script> scripts = {
      {"vocabulary.js", "globalThis.fuzzVocabulary = " + Vocabulary(ProjectVocabulary())},
      {"adapter.js", std::string(NativeScriptAdapter())},
      {
          "project_driver.js",
#include "bridges/driver/project_driver.js.inc"
      },
      {"objc_crossings.js", std::string(kObjcCrossings)},
      {"driver.js", std::string(kDriver)},
  };
  scripts.insert(scripts.end(), last.begin(), last.end());
  return scripts;
}

std::string_view NativeScriptAdapter() {
  return
#include "bridges/adapters/nativescript/adapter.js.inc"
      ;
}

std::string AgentBody(CapabilitySet capabilities) {
  const bool objc = capabilities.Has(Capability::kObjectiveC);
  std::vector<std::string_view> keys = {objc ? "objc" : "gobject"};
  for (size_t i = 0; i < kCapabilities.size(); ++i) {
    if (capabilities.Has(static_cast<Capability>(i)) && !kCapabilities[i].key.empty()) {
      keys.push_back(kCapabilities[i].key);
    }
  }
  return fmt::format(
      "{}\n{}\n{}\n{}\nconst vocabulary = {};\n"
      "return fuzzAgent({{ vocabulary, adapter, capabilities: {}, workerScript, onQuit }});\n",
      kDriver, objc ? kObjcCrossings : kGobjectCrossings, kAgent, kStressRound, Vocabulary("null"),
      keys);
}

std::string ScriptString(std::string_view text) {
  if (text.empty()) return "''";
  return fmt::format("decodeURIComponent('%{:02x}')",
                     fmt::join(std::vector<uint8_t>(text.begin(), text.end()), "%"));
}

void WriteScript(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

ScriptFolder::ScriptFolder(std::span<const Script> scripts, std::span<const Script> modules) {
  std::string pattern = std::filesystem::temp_directory_path() / "bridgefuzz-scripts-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    fmt::print(stderr, "cannot make {}: {}\n", pattern, std::generic_category().message(errno));
    _exit(3);
  }
  path_ = pattern;
  std::string driver_worker;
  for (const Script& script : scripts) driver_worker += script.source + ";\n";
  WriteScript(path_ / "driver_worker.js", driver_worker);
  for (const Script& module : modules) WriteScript(path_ / module.file, module.source);
}

ScriptFolder::~ScriptFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace bridgefuzz
