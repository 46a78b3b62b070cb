#include "supervisor/search/campaign.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>
#include <random>

#include "base/console.h"
#include "base/errors.h"
#include "base/text.h"
#include "fuzzers/case/catalog.h"
#include "fuzzers/case/random.h"
#include "supervisor/search/lane.h"
#include "supervisor/search/parser_targets.h"
#include "supervisor/values.h"

namespace bridgefuzz {
namespace {

// Where lines take turns, only V8's and libdispatch's own threads leave TSan anything to find.
constexpr double kTsanShareWithoutGroups = 0.25;
constexpr double kParserShare = 0.02;  // Of the time, for each parser target.
constexpr size_t kMostSamples = 120;
constexpr double kCheckpointSeconds = 60;

std::vector<const TargetSpec*> ChosenTargets(const Options& options) {
  std::vector<const TargetSpec*> targets;
  for (const TargetSpec& target : kTargets) {
    const bool applies = target.name != kProjectTarget || !TheCatalog().empty();
    if (options.targets.empty() ? applies : std::ranges::count(options.targets, target.name) > 0) {
      targets.push_back(&target);
    }
  }
  return targets;
}

// A run that is narrowed to some modes, or looks for a built-in fault, has no use for them.
std::vector<const ParserTarget*> ChosenParsers(const Options& options) {
  const bool has_built_in_fault = std::ranges::any_of(
      options.faults, [](const std::string& name) { return FindFault(name).built_in; });
  const bool by_default =
      options.targets.empty() && options.modes.empty() && options.engine.empty() &&
      !has_built_in_fault && !options.runs &&
      (options.sanitizers.empty() || std::ranges::count(options.sanitizers, "asan") > 0);
  std::vector<const ParserTarget*> parsers;
  for (const ParserTarget& parser : kParserTargets) {
    if (by_default || std::ranges::count(options.targets, parser.name) > 0)
      parsers.push_back(&parser);
  }
  return parsers;
}

// Shares out `seconds` on each job, or else `runs`. A target gets several lanes if it takes that
// many to keep the jobs busy.
std::vector<Lane::Plan> PlanLanes(const Options& options,
                                  const std::vector<Configuration>& configurations, double seconds,
                                  uint64_t seed) {
  std::vector<std::pair<Lane::Plan, double>> weighted;
  double total = 0;
  for (const TargetSpec* target : ChosenTargets(options)) {
    for (const Variant& variant : VariantsOf(configurations)) {
      Lane::Plan plan{.target = target, .variant = variant, .modes = {}};
      for (const Configuration& configuration : configurations) {
        if (configuration.variant == variant) plan.modes.push_back(configuration.mode);
      }
      // Modes in one process share most of what they learn.
      const bool idle_tsan = variant.sanitizer == "tsan" && !target->areas.Has(Area::kThreads) &&
                             target->name != kProjectTarget;
      weighted.emplace_back(plan, target->weight * (1.0 + plan.modes.size()) *
                                      (idle_tsan ? kTsanShareWithoutGroups : 1));
      total += weighted.back().second;
    }
  }

  Random random(seed + (options.shard ? uint64_t{0x9e3779b9} * options.shard->index : 0));
  std::vector<Lane::Plan> plans;
  double allotted = 0;
  for (auto& [plan, weight] : weighted) {
    const double jobs = options.jobs * weight / total;
    const int lanes = std::ceil(jobs);
    for (int i = 0; i < lanes; ++i) {
      plan.seed = random.Next();

      if (options.runs) {
        const uint64_t before = std::llround(allotted);
        allotted += *options.runs * weight / total / lanes;
        plan.runs = std::max<uint64_t>(plan.modes.size(), std::llround(allotted) - before);
      } else {
        plan.seconds = seconds * jobs / lanes;
      }
      plans.push_back(plan);
    }
  }
  return plans;
}

// Gives the lanes turns on the jobs' threads, always to the one that would still be furthest behind
// afterwards. So the lanes with the largest shares go first.
class Campaign {
 public:
  Campaign(Session& session, const std::vector<Lane::Plan>& plans, bool until_failure = false)
      : session_(session),
        feed_(session, ChosenTargets(session.options())),
        until_failure_(until_failure) {
    for (Lane::Plan plan : plans) {
      if (until_failure)
        plan.on_failure = [this](Suspect suspect) { NoteFailure(std::move(suspect)); };
      slots_.push_back({std::make_unique<Lane>(session, feed_, plan)});
      slots_.back().lane->ReportRuns();
    }
  }

  void Run() {
    session_.Checkpoint();
    ShowProgress(fmt::format("fuzzing with {}, {} at a time", Counted(slots_.size(), "worker"),
                             session_.options().jobs));
    ParallelFor(session_.options().jobs, session_.options().jobs, [this](size_t) {
      while (Slot* slot = Acquire()) {
        try {
          slot->lane->TakeTurn();
        } catch (...) {
          Release(*slot, true);
          throw;
        }
        Release(*slot, false);
      }
    });
    Sample();
    EndProgress();
  }

  const std::optional<FirstFailure>& first_failure() const { return first_failure_; }

 private:
  // All but `lane` is guarded by `mutex_`.
  struct Slot {
    std::unique_ptr<Lane> lane;
    bool busy = false;
    Lane::Gauges gauges = {};
    double done = 0;
  };

  void NoteFailure(Suspect suspect) {
    const std::scoped_lock lock(mutex_);
    if (!first_failure_) first_failure_ = {std::move(suspect), SecondsSince(started_at_)};
  }

  Slot* Acquire() {
    const std::scoped_lock lock(mutex_);
    if (broken_ || first_failure_ || (!session_.options().keep_going && session_.HasOpenFinding()))
      return nullptr;
    if (until_failure_ && SecondsSince(started_at_) > *session_.options().seconds) return nullptr;
    Slot* next = nullptr;
    for (Slot& slot : slots_) {
      if (slot.busy || slot.lane->finished()) continue;
      if (next == nullptr || slot.lane->FractionAfterTurn() < next->lane->FractionAfterTurn()) {
        next = &slot;
      }
    }
    if (next != nullptr) next->busy = true;
    return next;
  }

  void Release(Slot& slot, bool broken) {
    const std::scoped_lock lock(mutex_);
    broken_ |= broken;
    slot.busy = false;
    slot.gauges = slot.lane->gauges();
    slot.done = slot.lane->FractionDone();
    slot.lane->ReportRuns();
    const CorpusTally corpus = feed_.tally();
    session_.Edit([&corpus](Report& report) { report.corpus = corpus; });
    if (broken) return;

    Lane::Gauges total;
    double done = 0;
    double planned = 0;
    for (const Slot& each : slots_) {
      Include(each.gauges, total);
      const double size = each.lane->plan().seconds + each.lane->plan().runs;
      done += each.done * size;
      planned += size;
    }
    seconds_ = total.seconds / session_.options().jobs;
    if (seconds_ >= sampled_at_ + sample_interval_) Sample();
    if (SecondsSince(saved_at_) > kCheckpointSeconds) {
      saved_at_ = Clock::now();
      session_.Checkpoint();
    }
    ShowProgress(fmt::format("{:3.0f}%  {:.0f}s  {} cases  {:.0f}/s  {} edges  corpus +{}  {}",
                             100 * done / planned, seconds_, Thousands(total.executions),
                             total.executions / std::max(seconds_, 1e-3), Thousands(total.edges),
                             Thousands(corpus.added),
                             Counted(session_.finding_count(), "finding")));
  }

  static void Include(const Lane::Gauges& part, Lane::Gauges& total) {
    total.executions += part.executions;
    total.seconds += part.seconds;
    total.edges = std::max(total.edges, part.edges);
    total.transitions = std::max(total.transitions, part.transitions);
    total.peak_memory = std::max(total.peak_memory, part.peak_memory);
  }

  void Sample() {
    sampled_at_ = seconds_;
    std::map<Variant, Lane::Gauges> totals;
    for (const Slot& slot : slots_) Include(slot.gauges, totals[slot.lane->plan().variant]);
    bool crowded = false;
    for (const auto& [variant, total] : totals) {
      auto& [series, before] = series_[variant];
      if (total.executions == before.executions || total.seconds == before.seconds) continue;
      series.name = fmt::format("V8 {} {}", variant.engine, variant.sanitizer);
      series.samples.push_back(
          {seconds_, total.edges, total.transitions,
           (total.executions - before.executions) / (total.seconds - before.seconds),
           total.peak_memory});
      before = total;
      crowded |= series.samples.size() > kMostSamples;
    }
    if (crowded) sample_interval_ *= 2;
    session_.Edit([&](Report& report) {
      report.progress.clear();
      for (auto& [variant, pair] : series_) {
        bool keep = false;
        if (crowded)
          std::erase_if(pair.first.samples, [&keep](const auto&) { return !(keep = !keep); });
        if (!pair.first.samples.empty()) report.progress.push_back(pair.first);
      }
    });
  }

  Session& session_;
  Feed feed_;
  std::mutex mutex_;
  std::vector<Slot> slots_;
  bool broken_ = false;
  double seconds_ = 0;
  double sampled_at_ = 0;
  double sample_interval_ = 1;
  const Clock::time_point started_at_ = Clock::now();
  Clock::time_point saved_at_ = started_at_;
  std::optional<FirstFailure> first_failure_;
  const bool until_failure_;
  std::map<Variant, std::pair<Series, Lane::Gauges>> series_;  // With the last sample's totals.
};

}  // namespace

void CheckFuzzFlags(const Options& options) {
  if (options.seconds && options.runs) throw InputError("give either --time or --runs");
  std::vector<std::string_view> names;
  for (const TargetSpec& target : kTargets) names.push_back(target.name);
  for (const ParserTarget& parser : kParserTargets) names.push_back(parser.name);
  for (const std::string& name : options.targets) ParseChoice(name, "target", names);
  if (TheCatalog().empty() && std::ranges::count(options.targets, kProjectTarget) > 0) {
    throw InputError(
        "the target `project` needs a project file with classes or scripts; `init` writes one");
  }
  Corpus::Working(options);
}

std::optional<FirstFailure> FuzzUntilFailure(Session& session,
                                             const std::vector<Configuration>& configurations,
                                             uint64_t seed) {
  const double seconds = session.options().seconds.value();
  session.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary});
  Campaign campaign(session, PlanLanes(session.options(), configurations, seconds, seed), true);
  campaign.Run();
  const std::optional<FirstFailure>& first = campaign.first_failure();
  return first && first->seconds <= seconds ? first : std::nullopt;
}

void Fuzz(Session& session, const std::vector<Configuration>& configurations,
          double default_seconds) {
  const Options& options = session.options();
  CheckFuzzFlags(options);
  const uint64_t seed = options.seed.value_or(std::random_device()());
  session.Edit([&](Report& report) {
    report.seed = seed;
    report.shard = options.shard;
  });

  const std::vector<const ParserTarget*> parsers = ChosenParsers(options);
  const double seconds = options.seconds.value_or(default_seconds);
  const bool only_parsers = ChosenTargets(options).empty();
  const double parser_seconds = only_parsers ? seconds : seconds * kParserShare;
  if (!only_parsers) {
    session.binaries().Prepare(VariantsOf(configurations), {kFuzzBinary, kReplayBinary});
    Campaign(session, PlanLanes(options, configurations,
                                seconds - (parsers.empty() ? 0 : parser_seconds), seed))
        .Run();
  }
  if (options.keep_going || !session.HasOpenFinding())
    FuzzParsers(session, parsers, parser_seconds, seed);
}

}  // namespace bridgefuzz
