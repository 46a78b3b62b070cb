#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/console.h"
#include "base/errors.h"
#include "cli/command.h"
#include "supervisor/search/fuzz.h"
#include "supervisor/session/replayer.h"
#include "supervisor/session/session.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

constexpr unsigned kDefaultScoreTrials = 3;
constexpr double kDefaultScoreSeconds = 120;

// A failure that the runtime has without the fault is no credit to the trial, and a finding.
bool NeedsTheFault(Session& unmodified, Suspect suspect) {
  const Attempt attempt = Replayer(unmodified, suspect.configuration.variant, {.trace = false})
                              .Run(suspect.history.back());
  if (!attempt.failure) return true;
  suspect.failure = *attempt.failure;
  suspect.log = attempt.log;
  if (unmodified.Sight(FindingId(suspect.failure), suspect.configuration.cell()))
    Investigate(unmodified, suspect);
  return false;
}

FaultScore ScoreFault(Session& session, const std::vector<Configuration>& configurations,
                      const std::string& fault, uint64_t seed) {
  const ScratchFolder results;
  Options options = session.options();
  options.faults = {fault};
  options.no_seeds = true;
  options.seconds = options.seconds.value_or(kDefaultScoreSeconds);
  options.out = results.path();
  options.baseline.clear();
  Session planted(options, "score", Session::Purpose::kCheck);

  FaultScore score = {planted.binaries().faults().front().name,
                      options.trials.value_or(kDefaultScoreTrials)};
  for (size_t trial = 0; trial < score.trials; ++trial) {
    const std::optional<FirstFailure> first =
        FuzzUntilFailure(planted, configurations, seed + trial);
    const std::string label =
        fmt::format("{}, trial {} of {}", score.name, trial + 1, score.trials);
    if (!first || !NeedsTheFault(session, first->suspect)) {
      Note(label + ": not found");
      continue;
    }
    const Suspect& suspect = first->suspect;
    Note(fmt::format("{}: {} after {:.1f} s, by {} in {}, {}", label, suspect.failure.check,
                     first->seconds, suspect.target, ModeName(suspect.configuration.mode),
                     suspect.configuration.variant.Preset()));
    score.seconds.push_back(first->seconds);
    AddOnce<std::string>(score.checks, suspect.failure.check);
  }
  std::ranges::sort(score.seconds);
  const Report report = planted.Snapshot();
  for (const Run& run : report.runs) session.AddRun(run);
  for (const auto& [name, version] : report.environment.engines) session.NoteEngine(name, version);
  return score;
}

int ScoreMain(const Options& options) {
  RequireCheckout("`score`");
  const auto configurations = Select(options, {.sanitizers = {"asan", "tsan"}});
  CheckFuzzFlags(options);
  std::vector<std::string> faults;
  for (const std::string& operand : options.operands) {
    FindFault(operand);
    AddOnce(faults, operand);
  }
  if (faults.empty()) {
    for (const Fault& fault : BuiltInFaults()) faults.push_back(fault.name);
  }

  Session session(options, "score", Session::Purpose::kUpkeep);
  if (session.baseline() && session.baseline()->score.faults.empty()) {
    throw InputError("--baseline: " + options.baseline.string() + " is not a result of `score`");
  }
  const uint64_t seed = options.seed.value_or(std::random_device()());
  session.Edit([&](Report& report) {
    report.seed = seed;
    report.score = {options.blind, options.seconds.value_or(kDefaultScoreSeconds)};
    if (session.baseline()) report.baseline_score = session.baseline()->score;
  });
  return session.ConductAndSummarise([&] {
    session.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary, kReplayBinary});
    for (const std::string& fault : faults) {
      const FaultScore score = ScoreFault(session, configurations, fault, seed);
      session.Edit([&score](Report& report) { report.score.faults.push_back(score); });
      session.Checkpoint();
    }
  });
}

}  // namespace

Command ScoreCommand() {
  return {.name = "score",
          .summary = "Plant each fault, and time how long fuzzing from nothing takes to find it",
          .operands = Operands::kAny,
          .operand_name = "FAULT|FILE.patch",
          .flags =
              "--trials --time --blind --baseline --seed --jobs --mode --sanitizer --engine "
              "--target --out --summary",
          .examples = R"(  ./bridgefuzz score --out out/guided
  ./bridgefuzz score --blind --baseline out/guided
  ./bridgefuzz score --trials 1 --time 30s off-thread-release my-change.patch)",
          .run = ScoreMain};
}

}  // namespace bridgefuzz
