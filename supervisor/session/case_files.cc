#include "supervisor/session/case_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/case/words.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

struct ProvenanceField {
  std::string_view label;
  std::string Provenance::* member;
};

constexpr auto kProvenanceFields = std::to_array<ProvenanceField>({
    {"platform", &Provenance::platform},
    {"commit", &Provenance::commit},
    {"V8", &Provenance::engine_version},
});

std::string CommentPrefix(const ProvenanceField& field) {
  return fmt::format("# found with {}: ", field.label);
}

void ReadComments(CaseFile& file) {
  if (!fs::is_regular_file(file.path)) return;  // A pipe can be read only once.
  const std::string text = ReadFile(file.path, kMaxCaseBytes);
  for (std::string_view line : Lines(text)) {
    line = Trim(line);
    if (!line.starts_with('#')) continue;
    const auto* field = std::ranges::find_if(
        kProvenanceFields,
        [line](const ProvenanceField& each) { return line.starts_with(CommentPrefix(each)); });
    if (field == kProvenanceFields.end()) {
      file.remarks.emplace_back(line);
      continue;
    }
    if (!file.provenance) file.provenance.emplace();
    (*file.provenance).*field->member = line.substr(CommentPrefix(*field).size());
  }
}

}  // namespace

std::vector<fs::path> ExpandFolders(const std::vector<std::string>& operands,
                                    std::string_view extension) {
  std::vector<fs::path> files;
  for (const std::string& operand : operands) {
    std::error_code error;
    const fs::file_status status = fs::status(operand, error);
    if (error) throw InputError(fmt::format("cannot read {}: {}", operand, error.message()));
    if (!fs::is_directory(status)) {
      files.emplace_back(operand);
      continue;
    }
    const std::vector<fs::path> found = FindFiles(operand, extension);
    if (found.empty()) throw InputError(fmt::format("{} has no {} files", operand, extension));
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

CaseFile LoadCase(const fs::path& path) {
  ParseResult result = ReadCase(path, Strictness::kStrict);
  if (!result.parsed) throw InputError(result.error.ToString());
  CaseFile file{path, std::move(*result.parsed)};
  ReadComments(file);
  return file;
}

std::vector<CaseFile> LoadCases(const std::vector<fs::path>& paths) {
  std::vector<CaseFile> files;
  for (const fs::path& path : paths) files.push_back(LoadCase(path));
  return files;
}

std::vector<Case> LoadEarlierCases(const fs::path& folder) {
  std::vector<Case> cases;
  if (folder.empty()) return cases;
  for (const fs::path& path : ExpandFolders({folder}, ".case")) {
    cases.push_back(LoadCase(path).parsed);
    if (cases.back().modes.size() != 1) {
      throw InputError(path.string() + " must name one mode, to run before another case");
    }
  }
  return cases;
}

bool AppliesTo(const Case& input, const Options& options) {
  return std::ranges::any_of(kAllModes, [&](Mode mode) {
    return input.RunsIn(mode) && HasEngineFor(mode, options.engine) &&
           (options.modes.empty() || std::ranges::count(options.modes, mode) > 0);
  });
}

bool Allows(const Case& input, const Configuration& configuration) {
  const Engine* engine = FindEngine(input.engine);
  const Variant& variant = configuration.variant;
  if (!input.bridge.empty() && FamilyOf(input.bridge) != FamilyOf(variant.bridge)) return false;
  if (variant.outside() && AreasOf(input).Has(Area::kProject)) return false;
  return input.RunsIn(configuration.mode) &&
         (engine == nullptr || variant.engine.empty() || engine->name == variant.engine);
}

Case WithoutForeignAssertions(Case input, const Configuration& configuration) {
  if (!configuration.variant.outside() || !input.bridge.empty()) return input;
  input.strict = false;
  std::erase_if(input.operations,
                [](const Operation& line) { return line.spec().traits.Has(Trait::kAssertion); });
  RemoveOrphans(input);
  return input;
}

std::vector<Configuration> ConfigurationsFor(const CaseFile& file, Session& session) {
  const Case& input = file.parsed;
  Defaults defaults;
  defaults.bridge = input.bridge;
  if (!input.modes.empty() && std::ranges::count(input.modes, Mode::kOnly) == 0) {
    defaults.modes = input.modes;
  }
  defaults.of_case = true;
  if (!input.sanitizer.empty()) {
    defaults.sanitizers = {input.sanitizer};
  } else if (IsArchive()) {
    defaults.sanitizers = {Select({}, {}).front().variant.sanitizer};
  }
  if (FindEngine(input.engine) != nullptr) {
    defaults.engine = input.engine;
  } else if (!input.engine.empty() && session.options().engine.empty()) {
    session.AddWarning(fmt::format("{} names the engine {}, which is absent; using the default",
                                   file.path.string(), Quote(input.engine)));
  }
  std::vector<Configuration> configurations = Select(session.options(), defaults);
  if (configurations[0].variant.outside() && AreasOf(input).Has(Area::kProject)) {
    throw InputError(file.path.string() +
                     " has a project's lines, which only the built-in bridge runs");
  }
  return configurations;
}

Provenance CurrentProvenance(const Environment& environment, const std::string& engine) {
  const auto version = environment.engines.find(engine);
  return {environment.os + " " + environment.arch, environment.commit,
          version == environment.engines.end() ? engine : version->second};
}

std::string PrintSavedCase(Case saved, const Failure& failure, const Provenance& provenance) {
  std::erase(saved.modes, Mode::kOnly);
  std::string title = Printable(failure.title.substr(0, 300));
  std::ranges::replace_if(
      title, [](unsigned char byte) { return byte == '\n' || byte > '~'; }, ' ');
  std::string text = PrintCase(saved) + fmt::format("\n# {}: {}\n", failure.check, title);
  for (const ProvenanceField& field : kProvenanceFields) {
    const std::string& value = provenance.*field.member;
    if (!value.empty()) text += CommentPrefix(field) + value + "\n";
  }
  return text;
}

void WarnOfDifferences(const CaseFile& file, const std::string& engine, Session& session) {
  if (!file.provenance) return;
  const Provenance current = CurrentProvenance(session.Snapshot().environment, engine);
  for (const auto& [label, member] : kProvenanceFields) {
    const std::string& found = (*file.provenance).*member;
    if (found.empty() || found == current.*member || (current.*member).empty()) continue;
    session.AddWarning(fmt::format("{} was found with {} {}, but this is {}", file.path.string(),
                                   label, found, current.*member));
  }
}

}  // namespace bridgefuzz
