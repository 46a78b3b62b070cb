#include "supervisor/suites/score_suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "supervisor/search/fuzz.h"
#include "supervisor/session/replayer.h"
#include "supervisor/suites/patched_functions.h"

namespace bridgefuzz {
namespace {

constexpr unsigned kDefaultScoreTrials = 3;
constexpr double kDefaultScoreSeconds = 120;

// A failure that the runtime has without the fault is no credit to the trial, and a finding.
bool NeedsTheFault(Session& unmodified, FailedRun failed) {
  const Attempt attempt =
      Replayer(unmodified, failed.configuration.variant, {.trace = false}).RunAlone(failed.history);
  if (!attempt.failure) return true;
  failed.history.resize(attempt.cases);
  failed.failure = *attempt.failure;
  failed.log = attempt.log;
  if (unmodified.Sight(FindingId(failed.failure), failed.configuration.cell()))
    Investigate(unmodified, failed);
  return false;
}

// A trial counts if its failure comes back in a fresh process, with the fault and only with it.
std::optional<std::string> FlawOfTrial(Session& unmodified, Session& planted, FailedRun failed) {
  Reducer reducer(planted, failed.configuration.variant);
  std::optional<Reproducer> again =
      reducer.Confirm({failed.history.back()}, failed.failure.check == Check::kHang);
  if (!again) again = reducer.ConfirmWithHistory(failed.history, failed.failure);
  if (!again)
    return fmt::format("{} did not come back, so it is not counted", failed.failure.check);
  failed.history = again->cases;
  if (!NeedsTheFault(unmodified, failed)) return "it fails without the fault too";
  return std::nullopt;
}

// Where a finding first has a line of a function that the fault changed.
std::string WhereNamed(const Binaries& binaries, const Variant& variant, const Finding& finding) {
  const auto is_patched = [&](const CodeLine& line) {
    const std::filesystem::path original = Root() / line.file;
    const std::filesystem::path built = binaries.SourceOf(variant, line.file);
    if (built == original) return false;
    return !exists(original) || IsInPatchedFunction(ReadFile(original), ReadFile(built), line.line);
  };
  for (const NativeStack& stack : finding.stacks) {
    if (std::ranges::any_of(stack.frames, is_patched)) return "stack";
  }
  const auto suspect = std::ranges::find_if(finding.suspects, is_patched, &SuspectLine::place);
  if (suspect == finding.suspects.end()) return {};
  return fmt::format("suspect {}", suspect - finding.suspects.begin() + 1);
}

// As `fuzz` would, once it has met the failure.
void ScoreExplanation(Session& planted, const FailedRun& failed, FaultScore& score) {
  const Clock::time_point start = Clock::now();
  planted.Sight(FindingId(failed.failure), failed.configuration.cell());
  Investigate(planted, failed);
  score.explained_seconds = SecondsSince(start);
  score.named_by = WhereNamed(planted.binaries(), failed.configuration.variant,
                              planted.Snapshot().findings.at(0));
}

FaultScore ScoreFault(Session& session, const std::vector<Configuration>& configurations,
                      const std::string& fault, uint64_t seed) {
  Options options = session.options();
  FaultScore score = {FindFault(fault).name, options.trials.value_or(kDefaultScoreTrials)};
  options.faults = {fault};
  options.no_seeds = true;
  options.seconds = options.seconds.value_or(kDefaultScoreSeconds);
  options.out = session.folder() / "faults" / score.name;
  options.summary.clear();
  options.baseline.clear();
  Session planted(options, "score", Session::Purpose::kCheck);

  planted.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary, kReplayBinary});
  std::optional<FailedRun> explained;
  for (size_t trial = 0; trial < score.trials; ++trial) {
    const std::optional<FirstFailure> first =
        FuzzUntilFailure(planted, configurations, seed + trial);
    const std::string label =
        fmt::format("{}, trial {} of {}", score.name, trial + 1, score.trials);
    if (const auto flaw = first ? FlawOfTrial(session, planted, first->failed) : "not found") {
      Note(fmt::format("{}: {}", label, *flaw));
      continue;
    }
    const FailedRun& failed = first->failed;
    Note(fmt::format("{}: {} after {:.1f} s, by {} in {}, {}", label, failed.failure.check,
                     first->seconds, failed.target.empty() ? "a rerun" : failed.target,
                     ModeName(failed.configuration.mode), failed.configuration.variant.Preset()));
    if (!explained) explained = failed;
    score.seconds.push_back(first->seconds);
    AddOnce<std::string>(score.checks, failed.failure.check);
  }
  std::ranges::sort(score.seconds);
  // Only now, as a campaign ends once its session has a finding.
  if (explained) ScoreExplanation(planted, *explained, score);
  planted.Conduct([] {});  // This saves its reports as finished.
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
  // A patch that does not apply or compile must not cost the others their trials.
  std::vector<std::string> refused;
  for (const std::string& fault : faults) {
    try {
      const FaultScore score = ScoreFault(session, configurations, fault, seed);
      session.Edit([&score](Report& report) { report.score.faults.push_back(score); });
    } catch (const InputError& error) {
      refused.push_back(fmt::format("{} was not scored: {}", FindFault(fault).name, error.what()));
    } catch (const HarnessError& error) {
      ThrowIfInterrupted();
      session.AddError(fmt::format("{} was not scored: {}", FindFault(fault).name, error.what()));
    }
    session.Checkpoint();
  }
  if (!refused.empty()) throw InputError(fmt::format("{}", fmt::join(refused, "\n")));
}

}  // namespace bridgefuzz
