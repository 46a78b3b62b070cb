#include "supervisor/measure/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/build/project_build.h"
#include "supervisor/project_file.h"
#include "supervisor/search/backlog.h"
#include "supervisor/search/corpus.h"
#include "supervisor/suites/case_suite.h"
#include "supervisor/values.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

struct LineCount {
  double Percent() const { return total == 0 ? 0 : 100.0 * covered / total; }

  uint64_t covered = 0;
  uint64_t total = 0;
};

std::map<std::string, uint64_t> ParseMinimums(const Options& options) {
  std::map<std::string, uint64_t> minimums;
  for (const std::string& item : options.minimums) {
    const size_t equals = item.find('=');
    if (equals == std::string::npos) throw InputError("--at-least: write runtime/lifetime=95");
    minimums[std::string(Trim(item.substr(0, equals), " /"))] =
        ParseNumber(Trim(item.substr(equals + 1), " %"), 0, 100);
  }
  return minimums;
}

// The code whose lines are counted.
struct CoveredCode {
  fs::path binary;
  fs::path compiled_in;
  std::vector<fs::path> sources;  // Files or folders.
  fs::path base;                  // Names are relative to it.
  bool lists_files = false;       // As well as folders.
};

// In a project with sources, runtime/ is measured only if --at-least asks for that.
bool CoversProject(const std::map<std::string, uint64_t>& minimums) {
  const auto names_runtime = [](const auto& minimum) {
    return (minimum.first + "/").starts_with("runtime/") &&
           !fs::exists(CurrentProject().folder() / minimum.first);
  };
  return !CurrentProject().sources.empty() && std::ranges::none_of(minimums, names_runtime);
}

CoveredCode PrepareRuntime(Session& session, const Variant& variant) {
  return {session.binaries().LaunchOf(variant, kReplayBinary, {}).arguments[0],
          Root() / "build" / variant.Tree(),
          {Root() / "runtime"},
          Root()};
}

// Only the project's library needs counters, so the workers are those that `fuzz` has built. They
// load it from `folder`, in place of the usual one.
CoveredCode PrepareProject(Session& session, const Variant& variant, const fs::path& folder) {
  session.binaries().Prepare({variant}, {kReplayBinary});
  const fs::path tree = folder / "tree";
  for (const char* file : {"project-compile.txt", "project-link.txt"}) {
    WriteFile(tree / file, ReadFile(Root() / "build" / variant.Tree() / file) +
                               "-fprofile-instr-generate\n-fcoverage-mapping\n"
                               "-fprofile-update=atomic\n");
  }
  BuildProject(tree, folder, session.options().jobs);
  const Project& project = CurrentProject();
  return {folder / kProjectLibrary, project.folder(), project.sources, project.folder(), true};
}

// Our own cases never call a project's code.
std::vector<fs::path> CasesToCover(const Options& options, bool of_project) {
  std::vector<fs::path> paths = CommittedCases();
  if (of_project) {
    std::erase_if(paths, [](const fs::path& path) { return !IsInside(path, RegressionFolder()); });
  }
  if (of_project || !options.corpus.empty()) {
    for (const fs::path& entry : Corpus::Working(options).Entries()) paths.push_back(entry);
  }
  if (paths.empty()) throw InputError("the project has no cases yet; `fuzz` makes them");
  return paths;
}

// Writes the pages, and gives the lines of each folder. For a project "." stands for all.
std::map<std::string, LineCount> WritePages(const CoveredCode& code, const fs::path& profiles,
                                            const fs::path& pages) {
  const fs::path merged = profiles / "merged.profdata";
  Launch merge{{Tool("llvm-profdata"), "merge", "-sparse", "-o", merged}};
  const std::vector<fs::path> raw = FindFiles(profiles, ".profraw");
  if (raw.empty()) throw HarnessError("no case passed, so there are no lines to count");
  merge.arguments.insert(merge.arguments.end(), raw.begin(), raw.end());
  OutputOf(merge);

  const auto llvm_cov = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), Tool("llvm-cov"));
    arguments.insert(arguments.end(), {code.binary, "-instr-profile=" + merged.string(),
                                       "-compilation-dir=" + code.compiled_in.string()});
    arguments.insert(arguments.end(), code.sources.begin(), code.sources.end());
    return OutputOf({arguments});
  };
  llvm_cov({"show", "-format=html", "-show-instantiations=false", "-show-directory-coverage",
            "-output-dir=" + pages.string()});

  std::map<std::string, LineCount> folders;
  const auto summary = nlohmann::json::parse(llvm_cov({"export", "-summary-only"}));
  for (const nlohmann::json& file : summary.at("data").at(0).at("files")) {
    const fs::path path =
        fs::path(file.at("filename").get<std::string>()).lexically_relative(code.base);
    const nlohmann::json& lines = file.at("summary").at("lines");
    const auto add_to = [&](const std::string& name) {
      folders[name].covered += lines.at("covered").get<uint64_t>();
      folders[name].total += lines.at("count").get<uint64_t>();
    };
    if (code.lists_files) {
      add_to(path);
      add_to(".");
    }
    for (fs::path folder = path.parent_path(); folder.has_filename() && folder.filename() != "..";
         folder = folder.parent_path()) {
      add_to(folder);
    }
  }
  return folders;
}

}  // namespace

int MeasureCoverage(const Options& given) {
  RequireCheckout("`coverage`");
  const std::map<std::string, uint64_t> minimums = ParseMinimums(given);
  const fs::path pages = fs::absolute(given.out.empty() ? OutFolder() / "coverage" : given.out);
  RefuseCommittedFolder(pages, "--out");
  if (!given.out.empty()) CheckOutputFolder(given.out);
  Options options = given;
  options.out.clear();
  const bool of_project = CoversProject(minimums);
  options.sanitizers = {of_project ? "asan" : "coverage"};
  // llvm-cov cannot join builds whose headers differ, so for runtime/ the default is the engine
  // with every mode.
  const std::vector<Configuration> configurations =
      Select(options, {.engine = of_project ? "" : "10"});
  const std::vector<Variant> variants = VariantsOf(configurations);
  if (variants.size() > 1 && !of_project) {
    throw InputError("--engine: coverage is of one engine at a time");
  }
  const std::vector<fs::path> paths = CasesToCover(options, of_project);

  const ScratchFolder profiles;
  const ScratchFolder library;
  Session session(options, "coverage", Session::Purpose::kCheck);
  // A corpus may have entries for methods that are gone, which this leaves out with a warning.
  Backlog backlog(session, paths, configurations);
  std::vector<CaseFile> files;
  while (std::optional<Backlog::Entry> entry = backlog.Take()) {
    files.push_back({entry->path, std::move(entry->input)});
  }
  CoveredCode covered;
  int code = session.Conduct([&] {
    ReplaySettings settings = {.trace = false};
    settings.environment["LLVM_PROFILE_FILE"] = profiles.path() / "%4m.profraw";
    if (of_project) {
      covered = PrepareProject(session, variants[0], library.path());
      settings.environment[kProjectBuildVariable] = library.path();
      // A corpus keeps cases with known leaks, and this command only counts lines.
      settings.environment["LSAN_OPTIONS"] = "detect_leaks=0";
    } else {
      covered = PrepareRuntime(session, variants[0]);
    }
    RunCases(session, "coverage", JobsFor(files, configurations), settings);
  });
  if (code == 3) return code;

  const auto folders = WritePages(covered, profiles.path(), pages);
  size_t width = 20;
  for (const auto& [folder, lines] : folders) width = std::max(width, folder.size());
  Print(fmt::format("lines that {} cover{}:", Counted(files.size(), "case"),
                    of_project ? "" : ", on V8 " + variants[0].engine));
  for (const auto& [folder, lines] : folders) {
    Print(fmt::format("  {:<{}}  {:>6.1f}%  {:>6} of {}", Printable(folder), width, lines.Percent(),
                      lines.covered, lines.total));
  }
  for (const auto& [folder, minimum] : minimums) {
    if (!folders.contains(folder)) throw InputError("--at-least: no code is in " + folder);
    if (folders.at(folder).Percent() >= minimum) continue;
    Print(fmt::format("{} is below {}%", folder, minimum));
    code = 1;
  }
  Print("see " + Shorten(pages / "index.html").string());
  return code;
}

}  // namespace bridgefuzz
