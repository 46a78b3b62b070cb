#include "supervisor/suites/stress_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <ranges>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/session/log_reader.h"
#include "supervisor/triage/triage.h"
#include "supervisor/values.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// The runner's own watchdog fires long before this.
constexpr double kStressOvertimeSeconds = 1800;
// A finding's rate is from so many reruns: the fewest, and for an outside bridge, whose races no
// case can replay, more while there is time.
constexpr int kFewestReruns = 3;
constexpr int kMostReruns = 10;
constexpr double kRerunSeconds = 20;

fs::path ScenarioFolder(const Variant& variant) {
  return Root() / "stress" / (variant.outside() ? "external" : "scenarios");
}

// One scenario in one configuration.
class StressRun {
 public:
  StressRun(Session& session, fs::path scenario, Configuration configuration, uint64_t seed,
            double seconds)
      : session_(session),
        scenario_(std::move(scenario)),
        configuration_(std::move(configuration)),
        seed_(seed),
        milliseconds_(std::max<uint64_t>(1, seconds * 1000)) {}

  // Returns false if it passed without reaching its hazard.
  bool Execute() {
    const Clock::time_point start = Clock::now();
    const Result result = Attempt();
    const Cell cell = configuration_.cell();
    const bool failed = result.failure.has_value();
    if (result.inapplicable) {
      session_.AddWarning(fmt::format("{} lacks what the scenario {} needs", cell.bridge, name()));
      return true;
    }
    session_.AddRun({"stress", cell, name(), result.rounds + failed, SecondsSince(start), failed});
    if (failed) Record(result);
    return failed || result.hazards > 0;
  }

 private:
  struct Result {
    uint64_t rounds = 0;
    uint64_t hazards = 0;
    bool inapplicable = false;
    std::optional<Failure> failure;
    std::string log;
  };

  std::string name() const { return scenario_.stem(); }

  Result Attempt() {
    const ScratchFolder scratch;
    const fs::path results = scratch.path() / "results";
    const Options& options = session_.options();
    const Completed completed = RunLogged(
        session_.binaries().LaunchOf(
            configuration_.variant, kStressBinary,
            {fmt::format("--mode={}", ModeName(configuration_.mode)),
             fmt::format("--seed={}", seed_), fmt::format("--threads={}", options.threads),
             fmt::format("--objects={}", options.objects.value_or(0)),
             fmt::format("--milliseconds={}", milliseconds_), "--results=" + results.string(),
             scenario_}),
        (milliseconds_ / 1000.0) + kStressOvertimeSeconds);
    Result result;
    result.log = completed.log;
    const std::string text = fs::exists(results) ? ReadFile(results) : "";
    if (text.empty()) throw HarnessError("the stress runner did not start:\n" + completed.log);
    for (const std::string_view line : Lines(text)) Read(line, result);
    if (!result.failure && completed.status != 0) {
      // A known leak must not stand for the others of its report.
      for (const auto& [failure, log] :
           LogReader(configuration_.variant).Explain(completed, kStressBinary)) {
        if (!result.failure || IsAccepted(session_, *result.failure)) result.failure = failure;
      }
    }
    return result;
  }

  // stress/verdict.h has the format.
  void Read(std::string_view line, Result& result) {
    std::vector<std::string> fields;
    for (const auto field : std::views::split(line, '\t'))
      fields.emplace_back(field.begin(), field.end());
    const Cell cell = configuration_.cell();
    if (fields.at(0) == "round") {
      ++result.rounds;
      result.hazards += std::strtoull(fields.at(1).c_str(), nullptr, 10);
    } else if (fields.at(0) == "failed") {
      result.failure = {fields.at(1), fields.at(3), fields.at(2) + " / " + name(), ""};
    } else if (fields.at(0) == "refused") {
      throw InputError(WithLog(fields.at(1), result.log));
    } else if (fields.at(0) == "broke") {
      throw HarnessError(WithLog(fields.at(1), result.log));
    } else if (fields.at(0) == "inapplicable") {
      result.inapplicable = true;
    } else if (fields.at(1) == cell.mode && fields.at(3) == cell.sanitizer) {
      const Variant& variant = configuration_.variant;
      variant.outside() ? session_.NoteBridge(variant)
                        : session_.NoteEngine(cell.engine, fields.at(2));
    } else {
      throw HarnessError(fmt::format("stress was asked for {} under {}, but ran in {} under {}",
                                     cell.mode, cell.sanitizer, fields[1], fields.at(3)));
    }
  }

  void Record(const Result& result) {
    const Options& options = session_.options();
    const Cell cell = configuration_.cell();
    Finding finding = {.id = FindingId(*result.failure),
                       .failure = *result.failure,
                       .cell = cell,
                       .suite = "stress"};
    if (!session_.Sight(finding.id, cell)) return;
    finding.failure.title = fmt::format("{}, in {}", finding.failure.title, name());
    finding.log = fmt::format("scenario {}, seed {}, {} threads, round {}\n\n{}", name(), seed_,
                              options.threads, result.rounds + 1, result.log);
    const bool built_in = scenario_.parent_path() == ScenarioFolder(configuration_.variant);
    finding.arguments = {"stress",      built_in ? name() : Shorten(scenario_).string(),
                         "--seed",      std::to_string(seed_),
                         "--threads",   std::to_string(options.threads),
                         "--time",      fmt::format("{}ms", milliseconds_),
                         "--sanitizer", cell.sanitizer};
    if (!cell.engine.empty()) {
      finding.arguments.insert(finding.arguments.end(),
                               {"--mode", cell.mode, "--engine", cell.engine});
    }
    if (configuration_.variant.outside()) {
      finding.arguments.insert(finding.arguments.end(), {"--bridge", cell.bridge});
    }
    if (options.objects) {
      finding.arguments.insert(finding.arguments.end(),
                               {"--objects", std::to_string(*options.objects)});
    }
    session_.Record(finding, {}, true);
    const Clock::time_point deadline =
        SecondsFromNow(configuration_.variant.outside() ? kRerunSeconds : 0);
    while (finding.attempts < (Clock::now() < deadline ? kMostReruns : kFewestReruns)) {
      ++finding.attempts;
      const std::optional<Failure> again = Attempt().failure;
      finding.reproduced += again && FindingId(*again) == finding.id;
    }
    session_.Record(std::move(finding), {});
    WarnOfFormerId(session_, *result.failure);
  }

  Session& session_;
  const fs::path scenario_;
  const Configuration configuration_;
  const uint64_t seed_;
  const uint64_t milliseconds_;
};

}  // namespace

std::vector<fs::path> FindScenarios(const std::vector<std::string>& operands,
                                    const Variant& variant) {
  std::vector<fs::path> built_in = FindFiles(ScenarioFolder(variant), ".js");
  if (operands.empty()) return built_in;
  std::vector<std::string> stems;
  for (const fs::path& path : built_in) stems.push_back(path.stem());
  const std::vector<std::string_view> names(stems.begin(), stems.end());
  std::vector<fs::path> chosen;
  for (const std::string& operand : operands) {
    AddOnce(chosen,
            fs::is_regular_file(operand)
                ? fs::absolute(operand)
                : ScenarioFolder(variant) / (ParseChoice(operand, "scenario", names) + ".js"));
  }
  return chosen;
}

void RunStress(Session& session, const std::vector<fs::path>& scenarios,
               const std::vector<Configuration>& configurations, double seconds) {
  const Options& options = session.options();
  const uint64_t seed =
      options.seed.value_or(session.Snapshot().seed.value_or(std::random_device()()));
  session.Edit([&](Report& report) {
    report.seed = seed;
    report.shard = options.shard;
  });
  // Each round takes the next seed.
  const uint64_t first_seed =
      seed + (options.shard ? uint64_t{1'000'000} * (options.shard->index - 1) : 0);
  session.binaries().Prepare(VariantsOf(configurations), {kStressBinary});
  session.Checkpoint();
  const size_t total = scenarios.size() * configurations.size();
  std::vector<std::string> misses;
  for (size_t i = 0; i < total && (options.keep_going || !session.HasOpenFinding()); ++i) {
    const fs::path& scenario = scenarios[i / configurations.size()];
    const Configuration& configuration = configurations[i % configurations.size()];
    ShowProgress(fmt::format("stress {} of {}: {}, {}, {}", i + 1, total, scenario.stem().string(),
                             ModeName(configuration.mode), configuration.variant.Preset()));
    if (StressRun(session, scenario, configuration, first_seed, seconds / total).Execute())
      continue;
    misses.push_back(fmt::format("the scenario {} never reached its hazard in {}, {}",
                                 scenario.stem().string(), ModeName(configuration.mode),
                                 configuration.variant.Preset()));
  }
  EndProgress();
  // A bug may be what keeps a hazard away, and its finding fails the run already.
  for (const std::string& miss : misses) {
    session.HasOpenFinding() ? session.AddWarning(miss) : session.AddError(miss);
  }
}

}  // namespace bridgefuzz
