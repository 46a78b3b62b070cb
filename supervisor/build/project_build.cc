#include "supervisor/build/project_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "project/api_json.h"
#include "supervisor/build/compiler.h"
#include "supervisor/build/header_reader.h"
#include "supervisor/build/project_flags.h"
#include "supervisor/project_file.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

void Append(std::vector<std::string>& arguments, const auto& more) {
  for (const auto& argument : more) arguments.emplace_back(argument);
}

[[noreturn]] void RefuseBuild(std::string_view what, const Advice& advice, std::string_view log) {
  throw InputError(fmt::format("{}: {}", Shorten(CurrentProject().file).string(),
                               DescribeFailure(what, advice, log)));
}

// Code that was written for ARC mostly compiles without it, and then crashes or leaks.
void CheckCountsByHand(const fs::path& source) {
  const Project& project = CurrentProject();
  if (!IsObjectiveC(source) || std::ranges::count(project.sources_without_arc, source) > 0) return;
  static std::mutex mutex;
  static std::set<fs::path> checked;  // Each sanitizer's build comes here.
  if (const std::scoped_lock lock(mutex); !checked.insert(source).second) return;

  const headers::SignOfArc sign = ReadSignOfArc(project, source);
  if (sign.location.empty()) return;
  const std::string remedy =
      fmt::format("{}, or list the file in native.withoutArc if it is right as it is", kUseArc);
  const std::string evidence = sign.location + ": " + sign.reason;
  if (sign.is_proof) {
    RefuseBuild("use " + Shorten(source).string(), {Advice::Cause::kNeedsArc, kNeedsArc, remedy},
                evidence);
  }
  Note(fmt::format("warning: {}, so it may need ARC; {}", evidence, remedy));
}

// There is no build system to go stale: ccache knows what has changed.
void BuildLibrary(const fs::path& tree, const fs::path& folder, unsigned jobs) {
  const Project& project = CurrentProject();
  const CompileCommands commands(project, tree);

  std::vector<std::string> link = {Tool("clang++"), "-o", folder / kProjectLibrary};
  const size_t first_object = link.size();
  for (size_t i = 0; i < project.sources.size(); ++i)
    link.push_back(folder / fmt::format("{}.o", i));
  ParallelFor(project.sources.size(), jobs, [&](size_t i) {
    const fs::path& source = project.sources[i];
    const auto [succeeded, advice, log] =
        Compile(project, commands, source, link[first_object + i]);
    if (!succeeded) RefuseBuild("compile " + Shorten(source).string(), advice, log);
    if (!commands.UsesArc(source)) CheckCountsByHand(source);
  });
  Append(link, ArgumentsFor("link", tree));
  Append(link, project.link_flags);
  const Completed linked = RunCompiler(project, std::move(link));
  if (linked.status != 0) RefuseBuild("link the sources", AdviseOnLinking(linked.log), linked.log);
  GatherDebugInfo(folder / kProjectLibrary);
}

// The text of each sanitizer's file, by the variable that names it.
std::map<std::string, std::string> SuppressionFiles() {
  std::map<std::string, std::string> files;
  for (const auto& [rule, reason] : CurrentProject().suppressions) {
    const bool for_asan = rule.starts_with("interceptor_") || rule.starts_with("odr_");
    files[rule.starts_with("leak:") ? "LSAN_OPTIONS"
                                    : (for_asan ? "ASAN_OPTIONS" : "TSAN_OPTIONS")] += rule + "\n";
  }
  return files;
}

}  // namespace

void BuildProject(const fs::path& tree, const fs::path& folder, unsigned jobs) {
  WriteFile(folder / kProjectFileName, CurrentProject().text);
  WriteFile(folder / api::kFileName, api::ToJson(CurrentProject().api));
  for (const auto& [variable, rules] : SuppressionFiles()) WriteFile(folder / variable, rules);
  if (!CurrentProject().sources.empty()) BuildLibrary(tree, folder, jobs);
}

void AttachProject(const fs::path& folder, Launch& launch) {
  launch.environment[kProjectVariable] = CurrentProject().file;
  launch.environment[kProjectBuildVariable] = folder;
  for (const auto& [variable, rules] : SuppressionFiles()) {
    const char* own = std::getenv(variable.c_str());
    launch.environment.try_emplace(variable, own != nullptr ? own : "").first->second +=
        fmt::format(":suppressions=\"{}\"", (folder / variable).string());
  }
}

}  // namespace bridgefuzz
