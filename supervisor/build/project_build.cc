#include "supervisor/build/project_build.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "project/api_json.h"
#include "supervisor/build/project_flags.h"
#include "supervisor/project_file.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr double kCompilerSeconds = 1800;

void Append(std::vector<std::string>& arguments, const auto& more) {
  for (const auto& argument : more) arguments.emplace_back(argument);
}

void RunCompiler(std::vector<std::string> arguments, std::string_view what) {
  const Completed completed = RunLogged({std::move(arguments),
                                         {{"CCACHE_DIR", Tool("..") / ".." / "ccache"}},
                                         CurrentProject().folder()},
                                        kCompilerSeconds);
  if (completed.status == 0) return;
  throw InputError(fmt::format("{}: native: could not {}:\n{}",
                               Shorten(CurrentProject().file).string(), what,
                               Abridge(completed.log, 6000)));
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
    std::vector<std::string> compile = {Tool("ccache")};
    Append(compile, commands.ForSource(source));
    compile.insert(compile.end(), {"-c", source, "-o", link[first_object + i]});
    RunCompiler(std::move(compile), "compile " + Shorten(source).string());
  });
  Append(link, ArgumentsFor("link", tree));
  Append(link, project.link_flags);
  RunCompiler(std::move(link), "link the sources");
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
