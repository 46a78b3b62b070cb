#include "supervisor/ci/workflow.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/case/words.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// fmt fills in the names in braces.
constexpr std::string_view kWorkflowTemplate =
#include "supervisor/ci/workflow.yml.inc"
    ;

// A JSON string is a YAML string too.
std::string YamlEntry(std::string_view key, const std::string& value, bool is_path = false) {
  CheckWorkflowText(value, is_path);
  return fmt::format("\n          {}: {}", key, nlohmann::json(value).dump());
}

// It has what it needs in SOURCE and COMMIT.
std::string FetchScript(ToolSource::Kind kind) {
  switch (kind) {
    case ToolSource::Kind::kGit:
      return R"(git init --quiet .bridgefuzz
          git -C .bridgefuzz fetch --quiet --depth 1 -- "$SOURCE" "$COMMIT"
          git -C .bridgefuzz checkout --quiet --detach FETCH_HEAD)";
    case ToolSource::Kind::kArchiveUrl:
      return R"(mkdir .bridgefuzz
          curl --fail --silent --show-error --location --globoff "$SOURCE" |
            tar -xzf - -C .bridgefuzz --strip-components=1)";
    case ToolSource::Kind::kArchiveFile:
      return R"(mkdir .bridgefuzz
          tar -xzf - -C .bridgefuzz --strip-components=1 <"$SOURCE")";
    case ToolSource::Kind::kUnpackedArchive:
      return R"(ln -s "$SOURCE" .bridgefuzz)";
  }
}

std::string ActionInputs(const Project& project, const fs::path& repository) {
  const fs::path folder = project.folder().lexically_relative(repository);
  std::string inputs = YamlEntry("project", folder, true) + YamlEntry("name", WorkflowName(folder));
  if (project.corpus != project.folder() / "out/corpus" &&
      IsInside(project.corpus, project.folder())) {
    inputs += YamlEntry("corpus", project.corpus.lexically_relative(project.folder()), true);
  }
  if (!project.catalog.empty()) {
    inputs += YamlEntry("arguments", fmt::format("--target {}", kProjectTarget));
  } else if (!project.bridges.empty()) {
    inputs += YamlEntry("bridge", project.bridges[0].name);
  }
  return inputs;
}

}  // namespace

std::string WorkflowName(const fs::path& folder) {
  if (folder == ".") return "bridgefuzz";
  std::string name = folder;
  const auto is_odd = [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; };
  if (std::ranges::none_of(name, is_odd)) return "bridgefuzz-" + name;
  // Other folders may come to the same letters.
  std::ranges::replace_if(name, is_odd, '-');
  return fmt::format("bridgefuzz-{:.60}-{:.6}", name, Fingerprint(folder.string()));
}

void CheckWorkflowText(const std::string& text, bool is_path) {
  const auto refuse = [&text](std::string_view cause) {
    throw InputError(fmt::format("a workflow cannot name {}: {}", Quote(text), cause));
  };
  if (text.find("${{") != std::string::npos) refuse("GitHub would evaluate what follows `${{`");
  const auto replace = nlohmann::json::error_handler_t::replace;
  if (nlohmann::json::parse(nlohmann::json(text).dump(-1, ' ', false, replace)) != text ||
      std::ranges::any_of(text, [](unsigned char byte) { return std::iscntrl(byte); })) {
    refuse("it has a control character, or is not UTF-8");
  }
  if (is_path &&
      (text.find_first_of("*?[\\") != std::string::npos || text.find_first_of("!#~ ") == 0)) {
    refuse("GitHub's cache and artifacts would take it for a pattern");
  }
}

std::string RenderWorkflow(const Project& project, const fs::path& repository,
                           const ToolSource& source) {
  std::string variables = YamlEntry("SOURCE", source.place);
  if (!source.commit.empty()) variables += YamlEntry("COMMIT", source.commit);
  return fmt::format(
      kWorkflowTemplate,
      fmt::arg("name", WorkflowName(project.folder().lexically_relative(repository))),
      fmt::arg("runner", source.system == "Linux" ? "ubuntu-24.04" : "macos-15"),
      fmt::arg("runner_advice", source.system.empty()
                                    ? "Or ubuntu-24.04, which runs your code on GNUstep."
                                    : "The archive below is for this system."),
      fmt::arg("variables", variables), fmt::arg("script", FetchScript(source.kind)),
      fmt::arg("inputs", ActionInputs(project, repository)));
}

}  // namespace bridgefuzz
