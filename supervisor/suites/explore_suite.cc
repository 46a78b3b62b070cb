#include "supervisor/suites/explore_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <map>
#include <utility>

#include "base/console.h"
#include "base/errors.h"
#include "base/text.h"
#include "bridges/builtin/contracts.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/explorer/races.h"
#include "supervisor/session/replayer.h"
#include "supervisor/triage/leak_checks.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

// A failed case abandons its runtime and objects.
constexpr int kExplorerFailuresPerProcess = 25;
// Each is kept until LSan has looked.
constexpr size_t kExplorerCasesPerProcess = 2000;

// One configuration.
class Exploration {
 public:
  Exploration(Session& session, Configuration configuration, int depth)
      : session_(session), configuration_(std::move(configuration)), depth_(depth) {}

  void RunSequences() {
    Run total = NewRun("sequences");
    std::vector<Pack> packs;
    for (const Subject& subject : SubjectsOf(BuiltinContract(configuration_.mode).promises)) {
      total.before_pruning += CountSequences(subject, depth_);
      std::ranges::move(PackSequences(subject, depth_), std::back_inserter(packs));
    }
    ShareOut(total, packs.size(), [&](Job& job, size_t i) { RunPack(job, packs[i]); });
    Print(fmt::format("{}: {} sequences, {} after pruning, in {} cases", Label(),
                      Thousands(total.before_pruning), Thousands(CountPacked(packs)),
                      Thousands(packs.size())));
  }

  void RunRaces() {
    const std::vector<Race> races = RacesOf(BuiltinContract(configuration_.mode).promises, depth_);
    Run total = NewRun("interleavings");
    ShareOut(total, races.size(), [&](Job& job, size_t i) { RunRace(job, races[i]); });
    Print(fmt::format("{}: {} pairs of lines, {} of them unsafe to race; {} interleavings", Label(),
                      Thousands(races.size()), Thousands(unsafe_pairs_),
                      Thousands(total.executions)));
  }

  bool ShouldStop() const { return !session_.options().keep_going && session_.HasOpenFinding(); }

 private:
  static inline const ReplaySettings kSettings = {.trace = false, .batched = true};

  struct Job {
    Replayer replayer;
    Run run;
    Case last = {};
    int abandoned = 0;  // This and `passed` are since the last Close().
    std::vector<Case> passed = {};
    // Packs that fail only as a whole, by ID. They wait, as one sequence may yet show the same.
    std::map<std::string, std::pair<Attempt, Case>> failed_packs = {};
  };

  static uint64_t CountPacked(const std::vector<Pack>& packs) {
    uint64_t sequences = 0;
    for (const Pack& pack : packs) sequences += pack.sequences.size();
    return sequences;
  }

  std::string Label() const {
    return fmt::format("{}, {}", ModeName(configuration_.mode), configuration_.variant.Preset());
  }

  Run NewRun(const std::string& target) const {
    return {.suite = "explore", .cell = configuration_.cell(), .target = target};
  }

  void ShareOut(Run& total, size_t count, const std::function<void(Job&, size_t)>& work) {
    session_.AddRun(total);
    std::atomic<size_t> next = 0;
    std::atomic<uint64_t> executions = 0;
    ParallelFor(session_.options().jobs, session_.options().jobs, [&](size_t) {
      const Clock::time_point start = Clock::now();
      Job job = {{session_, configuration_.variant, kSettings}, NewRun(total.target)};
      for (size_t i = next++; i < count && !ShouldStop(); i = next++) {
        work(job, i);
        ShowProgress(fmt::format("{}: {} {}%", Label(), total.target, 100 * i / count));
      }
      for (const auto& [id, failed] : job.failed_packs) {
        if (!ShouldStop()) Report(job, failed.first, failed.second);
      }
      Close(job);
      job.run.seconds = SecondsSince(start);
      executions += job.run.executions;
      session_.AddRun(job.run);
    });
    total.executions = executions;
    EndProgress();
  }

  Attempt Try(Job& job, Case input) {
    job.last = configuration_.Pin(std::move(input));
    Attempt attempt = job.replayer.Run(job.last);
    job.run.lines += attempt.lines;
    if (attempt.failure) {
      ++job.abandoned;
    } else {
      job.passed.push_back(job.last);
    }
    if (job.abandoned == kExplorerFailuresPerProcess ||
        job.passed.size() == kExplorerCasesPerProcess) {
      Close(job);
    }
    return attempt;
  }

  void Close(Job& job) {
    const Variant& variant = configuration_.variant;
    const Attempt closing = job.replayer.Close();
    std::vector<Case> passed = std::exchange(job.passed, {});
    if (std::exchange(job.abandoned, 0) > 0 && HasLeakChecks(variant)) {
      if (!ShouldStop()) CheckLeaksAnew(session_, "explore", variant, std::move(passed), kSettings);
    } else if (!passed.empty()) {
      InvestigateExit(session_, "explore", variant, passed, closing);
    }
  }

  void Report(Job& job, const Attempt& failed, const Case& input) {
    ++job.run.failures;
    if (!session_.Sight(FindingId(*failed.failure), configuration_.cell())) return;
    Investigate(session_, {"explore", configuration_, {input}, *failed.failure, failed.log});
  }

  // A case stops at its first failure, and one that fills the young space meets a collection that
  // its sequences do not have. Either way each half runs again, down to single sequences.
  void RunPack(Job& job, const Pack& pack) {
    if (ShouldStop()) return;
    const Attempt attempt = Try(job, CaseOf(pack));
    const size_t size = pack.sequences.size();
    if (size == 1 || (!attempt.failure && !attempt.disturbed)) {
      job.run.executions += size;
      if (attempt.failure) return Report(job, attempt, job.last);
      if (!attempt.skipped.empty()) RefuseSkip(job, attempt.skipped.front());
      return;
    }
    const uint64_t failures = job.run.failures;
    const auto middle = pack.sequences.begin() + static_cast<ptrdiff_t>(size / 2);
    RunPack(job, {pack.subject, {pack.sequences.begin(), middle}});
    RunPack(job, {pack.subject, {middle, pack.sequences.end()}});
    if (attempt.failure && job.run.failures == failures) {
      job.failed_packs.try_emplace(FindingId(*attempt.failure), attempt,
                                   configuration_.Pin(CaseOf(pack)));
    }
  }

  [[noreturn]] static void RefuseSkip(const Job& job, const SkippedLine& skipped) {
    const std::string line = PrintOperation(job.last, job.last.operations.at(skipped.operation));
    throw HarnessError(
        fmt::format("the explorer expected `{}` to apply, but {}", line, skipped.reason));
  }

  // Lines after the race only probe, and may find the object dead.
  static bool IsUnsafe(const Job& job, const Race& race, const Attempt& attempt) {
    if (attempt.skipped.empty() || attempt.skipped[0].operation >= race.LineCount()) return false;
    if (!attempt.skipped[0].conflicts) RefuseSkip(job, attempt.skipped[0]);
    return true;
  }

  void RunRace(Job& job, const Race& race) {
    bool shares = race.CanShareCase();
    for (std::vector<Schedule> schedules = FirstSchedules(); !schedules.empty() && !ShouldStop();) {
      const size_t count = shares ? schedules.size() : 1;
      const Attempt attempt = Try(job, CaseOf(race, std::span(schedules).last(count)));
      if (attempt.failure) {
        Report(job, attempt, job.last);
        if (std::exchange(shares, false)) continue;  // Each schedule now gets its own case.
      } else if (IsUnsafe(job, race, attempt)) {
        ++unsafe_pairs_;
        return;
      }
      job.run.executions += count;
      schedules.resize(schedules.size() - count);
      for (const Interleaving& interleaving : attempt.interleavings) {
        std::ranges::move(NextSchedules(interleaving), std::back_inserter(schedules));
      }
    }
  }

  Session& session_;
  const Configuration configuration_;
  const int depth_;
  std::atomic<uint64_t> unsafe_pairs_ = 0;
};

}  // namespace

void Explore(Session& session, const std::vector<Configuration>& configurations, int depth) {
  session.binaries().Prepare(VariantsOf(configurations), {kReplayBinary});
  session.Checkpoint();
  for (const auto part : {&Exploration::RunSequences, &Exploration::RunRaces}) {
    for (const Configuration& configuration : configurations) {
      Exploration exploration(session, configuration, depth);
      if (!exploration.ShouldStop()) (exploration.*part)();
    }
  }
}

}  // namespace bridgefuzz
