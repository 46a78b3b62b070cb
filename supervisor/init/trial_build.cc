#include "supervisor/init/trial_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/console.h"
#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "supervisor/build/compiler.h"
#include "supervisor/build/header_reader.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

struct Trial {
  fs::path source;
  Compiled compiled = {};
  bool refuses_arc = false;
  std::set<std::string> undefined = {};  // Its symbols, as the linker spells them.
};

std::set<std::string> UndefinedIn(const fs::path& object) {
  const std::string listed = OutputOf({{Tool("llvm-nm"), "--undefined-only", "-j", object}});
  std::set<std::string> symbols;
  for (const std::string_view symbol : Lines(listed))
    symbols.emplace(symbol.substr(kThisPlatform == Platform::kMacOs ? 1 : 0));
  return symbols;
}

std::vector<Trial> CompileEach(Project project, unsigned jobs) {
  const ScratchFolder scratch;
  const CompileCommands with_arc(project, ReaderTree());
  project.arc = false;
  const CompileCommands without_arc(project, ReaderTree());
  std::vector<Trial> trials(project.sources.size());
  ParallelFor(trials.size(), jobs, [&](size_t i) {
    Trial& trial = trials[i];
    trial.source = project.sources[i];
    ShowProgress(fmt::format("compiling {}", Shorten(trial.source).string()));
    const fs::path object = scratch.path() / fmt::format("{}.o", i);
    trial.compiled = Compile(project, with_arc, trial.source, object);
    if (!trial.compiled.succeeded && trial.compiled.advice.cause == Advice::Cause::kRefusesArc) {
      Compiled again = Compile(project, without_arc, trial.source, object);
      trial.refuses_arc = again.advice.cause != Advice::Cause::kNeedsArc;
      if (trial.refuses_arc) trial.compiled = std::move(again);
    }
    if (trial.compiled.succeeded) trial.undefined = UndefinedIn(object);
  });
  EndProgress();
  return trials;
}

bool FlagMayCure(const Trial& trial) {
  return !trial.compiled.succeeded && trial.compiled.advice.cause != Advice::Cause::kOtherPlatform;
}

// The names after each @implementation that is not a category's.
std::vector<std::string> ClassesImplementedIn(const fs::path& source) {
  constexpr std::string_view kKeyword = "@implementation";
  const std::string text = ReadFile(source);
  std::vector<std::string> names;
  for (const std::string_view line : Lines(text)) {
    if (!Trim(line).starts_with(kKeyword)) continue;
    const std::string_view rest = Trim(Trim(line).substr(kKeyword.size()));
    const std::string_view name = rest.substr(0, rest.find_first_of(" \t:{(/;"));
    if (!Trim(rest.substr(name.size())).starts_with('(')) names.emplace_back(name);
  }
  return names;
}

// With its header, and with each source that uses one of its classes.
void LeaveOutSource(const fs::path& source, const std::string& reason,
                    const std::vector<Trial>& trials, SourceTree& tree) {
  if (!tree.sources.contains(source)) return;
  tree.LeaveOut(source, reason);
  for (const fs::path& header : SourceTree::Files(tree.public_headers)) {
    const auto has_same_name = [&](const fs::path& file) { return file.stem() == header.stem(); };
    if (has_same_name(source) && std::ranges::none_of(tree.sources, has_same_name))
      tree.LeaveOut(header, "its source is left out");
  }
  for (const std::string& cls : ClassesImplementedIn(source)) {
    for (const Trial& user : trials) {
      if (user.undefined.contains("__objc_class_name_" + cls) ||
          user.undefined.contains("OBJC_CLASS_$_" + cls)) {
        LeaveOutSource(user.source, fmt::format("it needs {}, which is left out", cls), trials,
                       tree);
      }
    }
  }
}

// What Xcode or CocoaPods may have done for the sources.
std::vector<std::vector<std::string>> FlagsToTry(const SourceTree& tree, const Project& project) {
  std::vector<std::vector<std::string>> choices;
  const auto uses_modules = [](const fs::path& file) {
    return ReadFile(file).find("@import ") != std::string::npos;
  };
  if (std::ranges::any_of(
          std::array{&tree.sources, &tree.public_headers, &tree.other_headers},
          [&](const auto* files) { return std::ranges::any_of(*files, uses_modules); })) {
    choices.push_back({"-fmodules"});
  }
  for (const fs::path& prefix : tree.prefix_headers)
    choices.push_back({"-include", prefix.lexically_proximate(project.folder())});
  if (std::ranges::all_of(tree.sources, IsObjectiveC))
    choices.push_back({"-include", "Foundation/Foundation.h"});
  return choices;
}

void ListFiles(const SourceTree& tree, Project& project) {
  project.sources.assign(tree.sources.begin(), tree.sources.end());
  project.headers.assign(tree.public_headers.begin(), tree.public_headers.end());
  // A header is found by its name if it is beside a listed file, or in one of `includes`.
  SourceTree::Files folders;
  for (const fs::path& header : tree.other_headers) folders.insert(header.parent_path());
  for (const auto* files : {&tree.sources, &tree.public_headers}) {
    for (const fs::path& file : *files) folders.erase(file.parent_path());
  }
  project.includes.assign(folders.begin(), folders.end());
}

}  // namespace

std::vector<std::string> TryBuilding(SourceTree& tree, Project& project, unsigned jobs) {
  ListFiles(tree, project);
  project.arc = true;
  std::vector<Trial> trials = CompileEach(project, jobs);

  for (const std::vector<std::string>& flags : FlagsToTry(tree, project)) {
    if (std::ranges::none_of(trials, FlagMayCure)) break;
    Project changed = project;
    changed.flags.insert(changed.flags.end(), flags.begin(), flags.end());
    std::vector<Trial> again = CompileEach(changed, jobs);
    const auto succeeded = [](const Trial& trial) { return trial.compiled.succeeded; };
    if (std::ranges::count_if(again, succeeded) <= std::ranges::count_if(trials, succeeded))
      continue;
    project = std::move(changed);
    trials = std::move(again);
  }

  for (const Trial& trial : trials) {
    if (!trial.compiled.succeeded && trial.compiled.advice.cause == Advice::Cause::kOtherPlatform)
      LeaveOutSource(trial.source, trial.compiled.advice.problem, trials, tree);
  }
  std::erase_if(trials, [&](const Trial& trial) { return !tree.sources.contains(trial.source); });
  ListFiles(tree, project);

  std::vector<std::string> failures;
  std::set<std::string_view> libraries;
  project.arc = false;
  for (const auto& [source, compiled, refuses_arc, undefined] : trials) {
    if (!compiled.succeeded) {
      failures.push_back(
          DescribeFailure("compile " + Shorten(source).string(), compiled.advice, compiled.log));
    }
    if (refuses_arc) project.sources_without_arc.push_back(source);
    project.arc |= !refuses_arc && IsObjectiveC(source);
    for (const std::string& symbol : undefined) libraries.insert(LibraryDefining(symbol));
  }
  if (!project.arc) project.sources_without_arc.clear();
  libraries.erase("");
  for (const std::string_view name : libraries)
    project.link_flags.push_back(fmt::format("-l{}", name));
  return failures;
}

}  // namespace bridgefuzz
