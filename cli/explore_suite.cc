#include "cli/explore_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <iterator>

#include "cli/console.h"
#include "cli/replayer.h"
#include "cli/triage.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/explorer/races.h"
#include "reports/errors.h"
#include "reports/text.h"

namespace bridgefuzz {
namespace {

// A failed case abandons its runtime and objects.
constexpr int kExplorerFailuresPerProcess = 25;

// One configuration.
class Exploration {
 public:
  Exploration(Session& session, Configuration configuration, int depth)
      : session_(session), configuration_(std::move(configuration)), depth_(depth) {}

  void RunSequences() {
    Run total = NewRun("sequences");
    std::vector<Pack> packs;
    for (const Subject& subject : SubjectsOf(configuration_.mode)) {
      total.before_pruning += CountSequences(subject, depth_);
      std::ranges::move(PackSequences(subject, depth_), std::back_inserter(packs));
    }
    ShareOut(total, packs.size(), [&](Job& job, size_t i) { RunPack(job, packs[i]); });
    Print(fmt::format("{}: {} sequences, {} after pruning, in {} cases", Label(),
                      Thousands(total.before_pruning), Thousands(CountPacked(packs)),
                      Thousands(packs.size())));
  }

  void RunRaces() {
    const std::vector<Race> races = RacesOf(configuration_.mode, depth_);
    Run total = NewRun("interleavings");
    ShareOut(total, races.size(), [&](Job& job, size_t i) { RunRace(job, races[i]); });
    Print(fmt::format("{}: {} pairs of lines, {} of them unsafe to race; {} interleavings", Label(),
                      Thousands(races.size()), Thousands(unsafe_pairs_),
                      Thousands(total.executions)));
  }

  bool ShouldStop() const { return !session_.options().keep_going && session_.HasOpenFinding(); }

 private:
  struct Job {
    Replayer replayer;
    Run run;
    Case last = {};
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
      Job job = {{session_, configuration_.variant, {.trace = false, .batched = true}},
                 NewRun(total.target)};
      for (size_t i = next++; i < count && !ShouldStop(); i = next++) {
        work(job, i);
        ShowProgress(fmt::format("{}: {} {}%", Label(), total.target, 100 * i / count));
      }
      if (const Attempt closing = job.replayer.Close(); closing.failure && IsNew(job, closing)) {
        Report(closing, job.last);
      }
      job.run.seconds = SecondsSince(start);
      executions += job.run.executions;
      session_.AddRun(job.run);
    });
    total.executions = executions;
    EndProgress();
  }

  Attempt Try(Job& job, Case input) {
    job.last = configuration_.Pin(std::move(input));
    return job.replayer.Run(job.last);
  }

  bool IsNew(Job& job, const Attempt& failed) {
    if (++job.run.failures % kExplorerFailuresPerProcess == 0) job.replayer.Close();
    return session_.Sight(FindingId(*failed.failure), configuration_.cell());
  }

  void Report(const Attempt& failed, const Case& input) {
    Investigate(session_, {"explore", configuration_, {input}, *failed.failure, failed.log});
  }

  static std::array<Pack, 2> Halves(const Pack& pack) {
    const auto middle = pack.sequences.begin() + std::ssize(pack.sequences) / 2;
    return {{{pack.subject, {pack.sequences.begin(), middle}},
             {pack.subject, {middle, pack.sequences.end()}}}};
  }

  void RunPack(Job& job, const Pack& pack) {
    const Attempt attempt = Try(job, CaseOf(pack));
    // A pack that fills the young space meets a collection that its sequences do not have.
    if (!attempt.failure && attempt.disturbed && pack.sequences.size() > 1) {
      for (const Pack& half : Halves(pack)) RunPack(job, half);
      return;
    }
    job.run.executions += pack.sequences.size();
    if (!attempt.failure) return RequireNoSkip(job, attempt);
    if (!IsNew(job, attempt)) return;
    // Halving the pack finds the guilty sequence much sooner than the shrinker would.
    Pack guilty = pack;
    while (guilty.sequences.size() > 1) {
      const auto [first, second] = Halves(guilty);
      guilty = Try(job, CaseOf(first)).failure ? first : second;
    }
    if (!Try(job, CaseOf(guilty)).failure) guilty = pack;
    Report(attempt, configuration_.Pin(CaseOf(guilty)));
  }

  static void RequireNoSkip(const Job& job, const Attempt& attempt) {
    if (attempt.skipped.empty()) return;
    const auto& [index, reason] = attempt.skipped.front();
    throw HarnessError(fmt::format("the explorer expected `{}` to apply, but {}",
                                   PrintOperation(job.last, job.last.operations.at(index)),
                                   reason));
  }

  void RunRace(Job& job, const Race& race) {
    for (std::vector<Schedule> schedules = FirstSchedules(); !schedules.empty();) {
      const size_t count = race.CanShareCase() ? schedules.size() : 1;
      const Attempt attempt = Try(job, CaseOf(race, std::span(schedules).last(count)));
      schedules.resize(schedules.size() - count);
      if (attempt.failure) {
        ++job.run.executions;
        if (IsNew(job, attempt)) Report(attempt, job.last);
        return;
      }
      if (std::ranges::any_of(attempt.skipped, [&](const SkippedLine& skipped) {
            return job.last.operations.at(skipped.operation).group.has_value();
          })) {
        ++unsafe_pairs_;
        return;
      }
      job.run.executions += count;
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
