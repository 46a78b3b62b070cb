#include "project/project.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "fuzzers/case/case.h"
#include "fuzzers/case/words.h"
#include "project/catalog_from_file.h"
#include "project/entry.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

bridge::Ownership OwnershipOf(const Entry& retained, bridge::Ownership otherwise) {
  if (!retained.given()) return otherwise;
  return retained.Flag() ? bridge::Ownership::kRetained : bridge::Ownership::kNotRetained;
}

bridge::Metadata ReadMetadata(const Entry& entry) {
  bridge::Metadata metadata;
  for (const Entry& row : entry["methods"].Members()) {
    metadata.methods.push_back(
        {row["class"].Text(), row["selector"].Text(), row["types"].Text(), row["accessor"].Flag(),
         OwnershipOf(row["returnsRetained"], bridge::Ownership::kByConvention)});
  }
  for (const Entry& row : entry["functions"].Members()) {
    metadata.functions.push_back(
        {row["name"].Text(), row["types"].Text(), nullptr,
         OwnershipOf(row["returnsRetained"], bridge::Ownership::kNotRetained)});
  }
  for (const Entry& row : entry["constants"].Members()) {
    metadata.constants.push_back({row["name"].Text(), row["type"].Text()});
  }
  for (const Entry& row : entry["structs"].Members()) {
    metadata.structs.push_back({row["name"].Text(), row["type"].Text(), row["fields"].Texts()});
  }
  return metadata;
}

class Reader {
 public:
  explicit Reader(Project& project) : project_(project) {}

  void Read(const Entry& root, const ApiSource& api_source) {
    ReadNative(root["native"]);
    if (!project_.headers.empty() && api_source) project_.api = api_source(project_);
    if (root["surface"].Text() == "nativescript") project_.surface = bridge::Surface::kNativeScript;
    project_.metadata = ReadMetadata(root["metadata"]);
    ReadClasses(root, project_);
    ReadScripts(root["scripts"]);
    for (const Entry& entry : root["specs"].Members()) project_.specs.push_back(Existing(entry));
    for (const Entry& entry : root["engines"].Members()) ReadEngine(entry);
    for (const Entry& entry : root["bridges"].Members()) ReadBridge(entry);
    for (const Entry& entry : root["suppressions"].Members()) {
      project_.suppressions.push_back({entry["rule"].Text(), entry["reason"].Text()});
    }
    project_.known =
        root["known"].given() ? Existing(root["known"]) : Resolved("known-findings.txt");
    if (!fs::exists(project_.known)) project_.known.clear();
    project_.corpus = Resolved(root["corpus"].given() ? root["corpus"].Text() : "out/corpus");
    project_.regressions =
        Resolved(root["regressions"].given() ? root["regressions"].Text() : "regressions");
  }

 private:
  fs::path Resolved(const std::string& path) const {
    return (project_.folder() / path).lexically_normal();
  }

  fs::path Existing(const Entry& entry) const {
    fs::path path = Resolved(entry.Text());
    if (std::error_code error; !fs::exists(path, error))
      entry.Refuse("there is no " + path.string());
    return path;
  }

  // The files that `list` names, or that are in the folders that it names, each once.
  std::vector<fs::path> Files(const Entry& list, const std::vector<std::string>& extensions,
                              std::string_view expected) const {
    std::vector<fs::path> all;
    for (const Entry& entry : list.Members()) {
      const fs::path path = Existing(entry);
      std::set<fs::path> files = {path};
      if (fs::is_directory(path)) files = {fs::recursive_directory_iterator(path), {}};
      // An editor's backups and macOS's `._` files are hidden.
      std::erase_if(files, [&](const fs::path& file) {
        return std::ranges::count(extensions, file.extension().string()) == 0 ||
               file.filename().string().starts_with('.');
      });
      if (files.empty())
        entry.Refuse(fmt::format("expected a {} file, or a folder with one", expected));
      for (const fs::path& file : files) {
        if (std::ranges::count(all, file) == 0) all.push_back(file);
      }
    }
    return all;
  }

  void ReadNative(const Entry& native) {
    project_.sources =
        Files(native["sources"], {".m", ".mm", ".c", ".cc", ".cpp"}, ".m, .mm, .c, .cc or .cpp");
    project_.headers = Files(native["headers"], {".h"}, ".h");
    // A file of format 1 has neither key, and means no ARC.
    project_.arc = native["arc"].Flag(native["headers"].given());
    project_.sources_without_arc = Files(native["withoutArc"], {".m", ".mm"}, ".m or .mm");
    for (const Entry& entry : native["includes"].Members())
      project_.includes.push_back(Existing(entry));
    project_.flags = native["flags"].Texts();
    project_.link_flags = native["linkFlags"].Texts();
  }

  void ReadScripts(const Entry& scripts) {
    for (const Entry& entry : scripts.Members()) {
      Routine script = ReadScript(entry, project_.catalog);
      script.file = Existing(entry["file"]);
      project_.catalog.scripts.push_back(std::move(script));
    }
  }

  void ReadEngine(const Entry& entry) {
    if (entry.key == "10" || entry.key == "14" || entry.key == "all")
      entry.Refuse("that name is built in");
    ProjectEngine engine = {
        .name = entry.key, .package = entry["package"].Text(), .defines = entry["defines"].Texts()};
    for (const Entry& folder : entry["headers"].Members())
      engine.headers.push_back(Existing(folder));
    for (const Entry& file : entry["libraries"].Members())
      engine.libraries.push_back(Existing(file));
    if (engine.package.empty() == engine.headers.empty() ||
        engine.package.empty() == engine.libraries.empty()) {
      entry.Refuse("give either 'package', or both 'headers' and 'libraries'");
    }
    project_.engines.push_back(std::move(engine));
  }

  static CapabilitySet ReadCapabilities(const Entry& list) {
    CapabilitySet capabilities;
    std::vector<std::string_view> keys;
    for (const CapabilitySpec& spec : kCapabilities) {
      if (!spec.key.empty()) keys.push_back(spec.key);
    }
    for (const Entry& entry : list.Members()) {
      const auto capability = FindWord<Capability>(entry.Text(), keys);
      if (!capability)
        entry.Refuse(Quote(entry.Text()) + " is no capability" + Suggest(entry.Text(), keys));
      capabilities.Add(*capability);
    }
    return capabilities;
  }

  void ReadBridge(const Entry& entry) {
    if (!IsBridgeName(entry.key) || entry.key.find('@') != std::string::npos) {
      entry.Refuse("a bridge's name has only ASCII letters, digits, `.`, `_` and `-`");
    }
    for (const char* key : {"objects", "adapter"}) {
      if (!entry[key].given() && entry.key != kNativeScriptBridge) {
        entry.Refuse(fmt::format("'{}' is missing", key));
      }
    }
    ProjectBridge bridge = {.name = entry.key,
                            .directory = project_.folder(),
                            .command = entry["command"].Texts(),
                            .objects = entry["objects"].Text(),
                            .sanitizer = entry["sanitizer"].Text(),
                            .frames = entry["frames"].Text()};
    if (entry["adapter"].given()) bridge.adapter = Existing(entry["adapter"]);
    if (entry["startSeconds"].given()) bridge.start_seconds = entry["startSeconds"].value;
    if (entry["capabilities"].given())
      bridge.capabilities = ReadCapabilities(entry["capabilities"]);
    for (const Entry& variable : entry["environment"].Members()) {
      bridge.environment[variable.key] = variable.Text();
    }
    for (const Entry& promise : entry["promises"].Members()) {
      bridge.promises[promise.key] =
          promise.value.is_string() ? promise.Text() : promise.value.dump();
    }
    project_.bridges.push_back(std::move(bridge));
  }

  Project& project_;
};

}  // namespace

Project ParseProject(std::string text, const fs::path& file, const ApiSource& api_source) {
  Project project;
  project.file = file;
  project.text = std::move(text);
  Reader(project).Read({ParseAndValidate(project.text)}, api_source);
  return project;
}

}  // namespace bridgefuzz
