#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "fuzzers/case/targets.h"
#include "supervisor/session/case_files.h"
#include "supervisor/session/session.h"
#include "supervisor/values.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

constexpr unsigned kDefaultBenchTrials = 15;
constexpr double kBenchSecondsPerTrial = 300;

// docs/performance.md says what each measures.
struct BenchRow {
  std::string_view name;
  double target;
  bool of_harness = false;  // It needs ASan, where the others need a release build.
  EnumSet<Mode> modes = EnumSet<Mode>::All();
  bool against_resurrecting = false;
};

constexpr auto kBenchRows = std::to_array<BenchRow>({
    {"case-vs-gc-floor", 1.0, true},
    {"case-vs-cold-runtime", 0.1, true},
    {"jobs-scaling", 0.56, true, {Mode::kCanaryAll}},
    {"call-vs-koffi", 0.8},
    {"call-with-arguments", 1.0},
    {"churn-vs-floor", 2.0},
    {"canary-gc", 0.85, false, {Mode::kCanaryAll}, true},
    {"canary-weakmap", 2.0, false, {Mode::kCanaryExtended, Mode::kCanaryAll}},
    {"handover", 1.3},
    {"array-roundtrip", 1.0, false, {Mode::kCanaryAll}, true},
    {"growth", 1.2},
});

struct BenchJob {
  const char* binary() const { return row->of_harness ? "bench_harness" : "bench_runtime"; }

  const BenchRow* row;
  Configuration configuration;
};

std::vector<BenchJob> ChosenBenchJobs(const Options& options) {
  std::vector<std::string_view> names;
  for (const BenchRow& row : kBenchRows) names.push_back(row.name);
  std::vector<std::string> chosen;
  for (const std::string& name : options.operands)
    chosen.push_back(ParseChoice(name, "row", names));

  std::vector<BenchJob> jobs;
  for (const BenchRow& row : kBenchRows) {
    if (!chosen.empty() && std::ranges::count(chosen, row.name) == 0) continue;
    const size_t before = jobs.size();
    for (const Configuration& configuration :
         Select(options, {.sanitizers = {row.of_harness ? "asan" : "none"},
                          .engine = row.against_resurrecting ? "10" : ""})) {
      const bool has_reference =
          !row.against_resurrecting || FindEngine(configuration.variant.engine)->has_finalizers;
      if (row.modes.Has(configuration.mode) && has_reference) jobs.push_back({&row, configuration});
    }
    if (jobs.size() == before && !chosen.empty()) {
      throw InputError(fmt::format("{} is not measured in that mode and engine", row.name));
    }
  }
  return jobs;
}

// The `node` beside the engine's library.
std::string NodeFor(const Variant& variant) {
  if (!FindEngine(variant.engine)->built_in()) {
    throw InputError("the call rows need a built-in engine, as koffi runs only in Node");
  }
  OutputOf({{Root() / "setup" / "npm"}});
  return OutputOf({{Root() / "setup" / "install", "v8-" + variant.engine}}) + "/bin/node";
}

std::vector<std::string> BenchOperands(const BenchJob& job, const std::filesystem::path& scratch) {
  if (job.row->name.starts_with("call-")) return {NodeFor(job.configuration.variant)};
  if (!job.row->name.starts_with("case-")) return {scratch, job.configuration.variant.engine};
  std::vector<std::string> files;
  for (const CaseFile& file : LoadCases(CommittedCases())) {
    if (CanGenerate(kTargets.front(), file.parsed)) files.push_back(file.path);
  }
  return files;
}

// In nanoseconds, by trial.
std::vector<double> TimesOf(const nlohmann::json& results, std::string_view side) {
  std::vector<double> times;
  for (const nlohmann::json& run : results.at("benchmarks")) {
    if (run.at("name").get<std::string>().starts_with(side)) {
      times.push_back(1e9 / run.at("items_per_second").get<double>());
    }
  }
  return times;
}

double MedianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

Benchmark::Side Summarise(const std::vector<double>& times) {
  const double median = MedianOf(times);
  return {median, (std::ranges::max(times) - std::ranges::min(times)) / 2 / median};
}

void AddMeasurement(const BenchJob& job, const nlohmann::json& results, Report& report) {
  if (report.benchmarks.empty() || report.benchmarks.back().name != job.row->name) {
    report.benchmarks.push_back({.name = std::string(job.row->name), .target = job.row->target});
  }
  Benchmark& row = report.benchmarks.back();
  const std::vector<double> own_times = TimesOf(results, "ours");
  const std::vector<double> reference_times = TimesOf(results, "reference");
  const Benchmark::Side ours = Summarise(own_times);
  const Benchmark::Side reference = Summarise(reference_times);
  // A shared machine's speed changes from second to second, so each trial has its own ratio.
  std::vector<double> ratios;
  std::ranges::transform(own_times, reference_times, std::back_inserter(ratios), std::divides());
  const double ratio = MedianOf(ratios);
  const Cell cell = job.configuration.cell();
  row.ratios[cell.mode] = std::max(row.ratios[cell.mode], ratio);
  if (ratio > row.ratio) row = {row.name, ratio, row.target, cell, ours, reference, row.ratios};

  for (const nlohmann::json& run : results.at("benchmarks")) {
    if (!run.contains("wrapper_bytes")) continue;
    report.wrapper_bytes =
        std::max(report.wrapper_bytes.value_or(0), run["wrapper_bytes"].get<double>());
  }
}

void RunBenchJob(Session& session, const BenchJob& job) {
  const auto& [mode, variant] = job.configuration;
  const unsigned trials = session.options().trials.value_or(kDefaultBenchTrials);
  const ScratchFolder scratch;
  const std::filesystem::path output = scratch.path() / "results.json";
  std::vector<std::string> arguments = BenchOperands(job, scratch.path());
  arguments.insert(arguments.end(),
                   {fmt::format("--row={}", job.row->name),
                    fmt::format("--mode={}", ModeName(mode)), fmt::format("--trials={}", trials),
                    "--root=" + Root().string(), "--benchmark_out=" + output.string()});
  Launch launch = session.binaries().LaunchOf(variant, job.binary(), arguments);
  launch.directory = scratch.path();  // Where no project file is found.

  const Clock::time_point start = Clock::now();
  const Completed completed = RunLogged(launch, trials * kBenchSecondsPerTrial);
  if (completed.status != 0) {
    return session.AddError(fmt::format("could not measure {} in {}:\n{}", job.row->name,
                                        ModeName(mode), Abridge(completed.log, 4000)));
  }
  const auto results = nlohmann::json::parse(ReadFile(output));
  session.NoteEngine(variant.engine, results.at("context").at("engine"));
  session.AddRun(
      {"bench", job.configuration.cell(), std::string(job.row->name), trials, SecondsSince(start)});
  session.Edit([&](Report& report) { AddMeasurement(job, results, report); });
}

int BenchMain(const Options& options) {
  RequireCheckout("`bench`");
  const std::vector<BenchJob> jobs = ChosenBenchJobs(options);
  Session session(options, "bench", Session::Purpose::kUpkeep);
  return session.ConductAndSummarise([&] {
    for (const BenchJob& job : jobs) {
      session.binaries().Prepare({job.configuration.variant}, {job.binary()});

      if (job.row->name != "jobs-scaling") continue;
      session.binaries().Prepare({job.configuration.variant}, {kFuzzBinary, kReplayBinary});
    }
    for (const BenchJob& job : jobs) {
      ShowProgress(
          fmt::format("measuring {} in {}", job.row->name, ModeName(job.configuration.mode)));
      RunBenchJob(session, job);
    }
  });
}

}  // namespace

Command BenchCommand() {
  return {.name = "bench",
          .summary = "Measure the bridge and the harness, each row against its reference",
          .operands = Operands::kAny,
          .operand_name = "ROW",
          .flags = "--trials --mode --engine --out --summary --no-build",
          .examples = R"(  ./bridgefuzz bench
  ./bridgefuzz bench call-vs-koffi churn-vs-floor --mode canary/all --trials 31)",
          .run = BenchMain};
}

}  // namespace bridgefuzz
