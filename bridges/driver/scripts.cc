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
#include "fuzzers/model/observations.h"

namespace bridgefuzz {
namespace {

constexpr auto kOpcodeNames = std::to_array<std::string_view>({
#define OPERATION(opcode, ...) #opcode,
#include "fuzzers/case/operations.def"
#undef OPERATION
});

std::string ProjectVocabulary() {
  std::vector<std::string> classes;
  for (const ProjectClass& cls : TheCatalog().classes) {
    std::vector<std::string_view> methods;
    for (const Routine& method : cls.methods) methods.push_back(method.name);
    classes.push_back(fmt::format("{{name: {:?}, methods: {}}}", cls.name, methods));
  }
  std::vector<std::string> scripts;
  for (const Routine& script : TheCatalog().scripts) {
    // As bytes, since a path need not be anything that a string literal can hold.
    scripts.push_back(
        fmt::format("{{name: {:?}, file: decodeURIComponent('%{:02x}')}}", script.name,
                    fmt::join(std::vector<uint8_t>(script.file.begin(), script.file.end()), "%")));
  }
  return fmt::format("{{classes: [{}], selectors: {}, scripts: [{}], forms: {}}}",
                     fmt::join(classes, ", "), TheCatalog().selectors, fmt::join(scripts, ", "),
                     kFormNames);
}

// The tables that C++ and the driver share, so that the driver is written in words.
std::string Vocabulary() {
  std::vector<std::string> operations;
  for (const OperationSpec& spec : AllOperations()) {
    std::vector<std::vector<std::string_view>> choices;
    for (const ArgumentSpec& argument : spec.Arguments()) {
      auto& words = choices.emplace_back();
      if (argument.kind != ArgumentKind::kChoice && argument.kind != ArgumentKind::kOptional) {
        continue;
      }
      for (int32_t i = 0; i < argument.ChoiceCount(); ++i) words.push_back(argument.ChoiceWord(i));
    }
    operations.push_back(fmt::format("{{name: {:?}, choices: {}}}",
                                     kOpcodeNames[static_cast<size_t>(spec.opcode)], choices));
  }
  return fmt::format(
      "globalThis.fuzzVocabulary = {{operations: [{}], shapes: {}, counters: {}, roles: {}, "
      "statuses: {}, callbacks: {}, nil: {}, overrideBonus: {}, project: {}}};",
      fmt::join(operations, ",\n"), kShapeNames, kCounterNames, Sighting::kRoleNames,
      Reply::kStatusNames, Callback::kKindNames, kNil, kOverrideBonus, ProjectVocabulary());
}

}  // namespace

std::vector<Script> DriverScripts(Script adapter) {
  return {
      {"vocabulary.js", Vocabulary()},
      std::move(adapter),
      {
          "exercises.js",
#include "bridges/driver/exercises.js.inc"
      },
      {
          "project_driver.js",
#include "bridges/driver/project_driver.js.inc"
      },
      {
          "driver.js",
#include "bridges/driver/driver.js.inc"
      },
  };
}

ScriptFolder::ScriptFolder(std::span<const Script> scripts) {
  std::string pattern = std::filesystem::temp_directory_path() / "bridgefuzz-scripts-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    fmt::print(stderr, "cannot make {}: {}\n", pattern, std::generic_category().message(errno));
    _exit(3);
  }
  path_ = pattern;
  std::string driver_worker;
  for (const Script& script : scripts) {
    std::ofstream(path_ / script.file) << script.source;
    driver_worker += fmt::format("require('./{}');\n", script.file);
  }
  std::ofstream(path_ / "driver_worker.js") << driver_worker;
  std::ofstream(path_ / "echo_worker.js") <<
#include "bridges/driver/echo_worker.js.inc"
      ;
  std::ofstream(path_ / "module.js") << "exports.id = module.id; exports.twice = (n) => 2 * n;";
  std::ofstream(path_ / "data.json") << R"({"answer": 42})";
  std::ofstream(path_ / "malformed.js") << "function (";
}

ScriptFolder::~ScriptFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace bridgefuzz
