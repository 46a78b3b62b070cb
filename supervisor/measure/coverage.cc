#include "supervisor/measure/coverage.h"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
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

// Writes the pages, and gives the lines of runtime/ and of each folder in it.
std::map<std::string, LineCount> WritePages(const fs::path& binary, const fs::path& profiles,
                                            const fs::path& build, const fs::path& pages) {
  const fs::path merged = profiles / "merged.profdata";
  Launch merge{{Tool("llvm-profdata"), "merge", "-sparse", "-o", merged}};
  for (const fs::path& raw : FindFiles(profiles, ".profraw")) merge.arguments.push_back(raw);
  OutputOf(merge);

  const auto llvm_cov = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), Tool("llvm-cov"));
    arguments.insert(arguments.end(), {binary, "-instr-profile=" + merged.string(),
                                       "-compilation-dir=" + build.string(), Root() / "runtime"});
    return OutputOf({arguments});
  };
  llvm_cov({"show", "-format=html", "-show-instantiations=false", "-show-directory-coverage",
            "-output-dir=" + pages.string()});

  std::map<std::string, LineCount> folders;
  const auto summary = nlohmann::json::parse(llvm_cov({"export", "-summary-only"}));
  for (const nlohmann::json& file : summary.at("data").at(0).at("files")) {
    const fs::path path = Shorten(file.at("filename").get<std::string>(), Root());
    const nlohmann::json& lines = file.at("summary").at("lines");
    for (fs::path folder = path.parent_path(); folder.has_filename();
         folder = folder.parent_path()) {
      folders[folder].covered += lines.at("covered").get<uint64_t>();
      folders[folder].total += lines.at("count").get<uint64_t>();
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
  Options options = given;
  options.out.clear();
  options.sanitizers = {"coverage"};
  // llvm-cov cannot join builds whose headers differ, so the default is the engine with every mode.
  const std::vector<Configuration> configurations = Select(options, {.engine = "10"});
  const std::vector<Variant> variants = VariantsOf(configurations);
  if (variants.size() > 1) throw InputError("--engine: coverage is of one engine at a time");

  std::vector<fs::path> paths = CommittedCases();
  if (!options.corpus.empty()) {
    for (const fs::path& entry : Corpus::Working(options).Entries()) paths.push_back(entry);
  }
  const std::vector<CaseFile> files = LoadCases(paths);

  const ScratchFolder profiles;
  Session session(options, "coverage", Session::Purpose::kCheck);
  int code = session.Conduct([&] {
    RunCases(
        session, "coverage", JobsFor(files, configurations),
        {.trace = false, .environment = {{"LLVM_PROFILE_FILE", profiles.path() / "%4m.profraw"}}});
  });
  if (code == 3) return code;

  const auto folders =
      WritePages(session.binaries().LaunchOf(variants[0], kReplayBinary, {}).arguments[0],
                 profiles.path(), Root() / "build" / variants[0].Tree(), pages);
  Print(fmt::format("lines that {} cover, on V8 {}:", Counted(files.size(), "case"),
                    variants[0].engine));
  for (const auto& [folder, lines] : folders) {
    Print(fmt::format("  {:<22}{:>6.1f}%  {:>6} of {}", folder, lines.Percent(), lines.covered,
                      lines.total));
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
