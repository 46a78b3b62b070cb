#include "supervisor/init/new_project.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "project/advice.h"
#include "supervisor/build/header_reader.h"
#include "supervisor/build/project_flags.h"
#include "supervisor/init/source_tree.h"
#include "supervisor/init/trial_build.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// On one line if it is short.
std::string JsonList(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted;
  for (const std::string& text : texts) {
    try {
      quoted.push_back(nlohmann::json(text).dump());
    } catch (const nlohmann::json::type_error&) {
      throw InputError(
          fmt::format("--from: a project file cannot name {}, which is not UTF-8", text));
    }
  }
  const std::string line = fmt::format("[{}]", fmt::join(quoted, ", "));
  return line.size() <= 80 ? line
                           : fmt::format("[\n      {}\n    ]", fmt::join(quoted, ",\n      "));
}

std::string PrintProjectFile(const Project& project, const SourceTree& tree) {
  std::vector<std::string> members;
  const auto add = [&](std::string_view key, const std::vector<std::string>& texts) {
    if (!texts.empty()) members.push_back(fmt::format(R"(    "{}": {})", key, JsonList(texts)));
  };
  const auto add_paths = [&](std::string_view key, const std::vector<fs::path>& paths) {
    std::vector<std::string> texts;
    for (const fs::path& path : paths) texts.push_back(path.lexically_proximate(project.folder()));
    add(key, texts);
  };
  add_paths("sources", tree.Abbreviate(tree.sources, project.folder()));
  add_paths("headers", tree.Abbreviate(tree.public_headers, project.folder()));
  members.push_back(fmt::format(R"(    "arc": {})", project.arc));
  add_paths("withoutArc", project.sources_without_arc);
  add_paths("includes", project.includes);
  add("flags", project.flags);
  add("linkFlags", project.link_flags);
  return fmt::format("{{\n  \"native\": {{\n{}\n  }},\n  \"surface\": \"nativescript\"\n}}\n",
                     fmt::join(members, ",\n"));
}

// By reason, in the order in which each first comes.
std::string DescribeLeftOut(const std::vector<LeftOut>& left_out) {
  std::vector<std::string> reasons;
  std::map<std::string, std::string> names;
  for (const auto& [name, reason] : left_out) {
    if (!names.contains(reason)) reasons.push_back(reason);
    names[reason] += "\n    " + name;
  }
  std::string text = left_out.empty() ? "" : "\nleft out:";
  for (const std::string& reason : reasons) text += "\n  " + reason + ":" + names[reason];
  return text;
}

std::string DescribeCatalog(const Catalog& catalog) {
  std::string text = "will fuzz " + Counted(catalog.classes.size(), "class", "classes") + ":";
  for (const ProjectClass& cls : catalog.classes)
    text += fmt::format("\n  {}: {}", cls.name, Counted(cls.methods.size(), "method"));
  return text;
}

void RequireCode(const SourceTree& tree) {
  const char* missing = std::ranges::none_of(tree.sources, IsObjectiveC)
                            ? "Objective-C source to build"
                        : tree.public_headers.empty() ? "public header to say what can be called"
                                                      : nullptr;
  if (missing == nullptr) return;
  throw InputError(fmt::format("--from: there is no {}, so nothing was written{}", missing,
                               DescribeLeftOut(tree.left_out)));
}

// Takes the headers that do not compile out of the tree.
Project ParseNewProject(const Project& settings, SourceTree& tree) {
  for (;;) {
    const Project project = ParseProject(PrintProjectFile(settings, tree), settings.file, ReadApi);
    if (project.api.failures.empty()) return project;
    for (const auto& [header, diagnostics] : project.api.failures) {
      const Advice advice = AdviseOnCompiling(diagnostics, project.arc);
      const std::string_view first_error = Lines(diagnostics).at(0);
      tree.LeaveOut(header, advice.problem.empty()
                                ? fmt::format("it does not compile ({})", first_error)
                                : advice.problem);
    }
  }
}

// Makes the folder, in which the compiler runs, and takes back what is still empty in the end.
class ProjectFolder {
 public:
  explicit ProjectFolder(const fs::path& folder) {
    for (fs::path path = folder; !fs::exists(path); path = path.parent_path())
      made_.push_back(path);
    fs::create_directories(folder);
  }
  ProjectFolder(const ProjectFolder&) = delete;
  ProjectFolder& operator=(const ProjectFolder&) = delete;
  ~ProjectFolder() {
    std::error_code not_empty;
    for (const fs::path& path : made_) fs::remove(path, not_empty);
  }

 private:
  std::vector<fs::path> made_;
};

}  // namespace

int WriteNewProject(const Options& options) {
  if (options.new_bridge) throw InputError("--from and --bridge make different projects; give one");
  if (options.operands.size() > 1) throw InputError("give one folder, or none for this one");
  const fs::path given = fs::path(options.operands.empty() ? "" : options.operands[0]);
  const fs::path shown = given / kProjectFileName;
  if (fs::exists(fs::symlink_status(shown)))
    throw InputError(shown.string() + " exists already, so nothing was written");
  CheckOutputFile(shown);
  SourceTree tree(options.from);
  RequireCode(tree);

  Project project;
  project.file = fs::weakly_canonical(fs::absolute(shown));
  const ProjectFolder folder(project.folder());
  const std::vector<std::string> failures = TryBuilding(tree, project, options.jobs);
  RequireCode(tree);
  if (!failures.empty()) {
    // The cure is mostly a flag or a folder, which only the project file can give.
    WriteFile(project.file, PrintProjectFile(project, tree));
    Print("wrote " + shown.string() + DescribeLeftOut(tree.left_out));
    throw InputError(fmt::format("{}: {} not compile; the first follows\n{}", shown.string(),
                                 Counted(failures.size(), "source does", "sources do"),
                                 failures.front()));
  }
  try {
    project = ParseNewProject(project, tree);
  } catch (const ProjectError& error) {
    throw InputError(fmt::format("--from: nothing was written: {}", error.what()));
  }

  WriteFile(project.file, project.text);
  Print(fmt::format("wrote {}: {} and {}", shown.string(),
                    Counted(project.sources.size(), "source"),
                    Counted(project.headers.size(), "header")));
  std::ranges::copy(project.omissions, std::back_inserter(tree.left_out));
  Print(DescribeCatalog(project.catalog) + DescribeLeftOut(tree.left_out));
  if (project.catalog.empty()) Note("warning: there is nothing of yours to fuzz yet");
  std::vector<std::string> next = {Launcher(), "fuzz"};
  if (!given.empty()) next.insert(next.end(), {"--config", shown});
  Print("try: " + ShellCommand(next));
  return 0;
}

}  // namespace bridgefuzz
