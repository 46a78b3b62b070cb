#include "supervisor/suites/score_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/console.h"
#include "supervisor/search/fuzz.h"
#include "supervisor/session/replayer.h"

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
                     first->seconds, suspect.target.empty() ? "a rerun" : suspect.target,
                     ModeName(suspect.configuration.mode), suspect.configuration.variant.Preset()));
    score.seconds.push_back(first->seconds);
    AddOnce<std::string>(score.checks, suspect.failure.check);
  }
  std::ranges::sort(score.seconds);
  const Report report = planted.Snapshot();
  for (const Run& run : report.runs) session.AddRun(run);
  for (const auto& [name, version] : report.environment.engines) session.NoteEngine(name, version);
  return score;
}

}  // namespace

void ScoreFaults(Session& session, const std::vector<Configuration>& configurations,
                 const std::vector<std::string>& faults) {
  const Options& options = session.options();
  const uint64_t seed = options.seed.value_or(std::random_device()());
  session.Edit([&](Report& report) {
    report.seed = seed;
    report.score = {options.blind, options.seconds.value_or(kDefaultScoreSeconds)};
    if (session.baseline()) report.baseline_score = session.baseline()->score;
  });
  session.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary, kReplayBinary});
  for (const std::string& fault : faults) {
    const FaultScore score = ScoreFault(session, configurations, fault, seed);
    session.Edit([&score](Report& report) { report.score.faults.push_back(score); });
    session.Checkpoint();
  }
}

}  // namespace bridgefuzz
