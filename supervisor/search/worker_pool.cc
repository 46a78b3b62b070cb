#include "supervisor/search/worker_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/errors.h"
#include "fuzzers/case/printer.h"
#include "supervisor/triage/leak_checks.h"

namespace bridgefuzz {
namespace {

// Beside one for each job. A default run has four builds.
constexpr size_t kSpareWorkers = 4;
// For a case that no target could have made.
constexpr size_t kUnknownCasesPerProcess = 250;

// A project's own bridge may have none, whatever its sanitizer.
bool HasEdges(const Variant& variant) {
  const OutsideBridge* bridge = variant.outside();
  return variant.sanitizer != "none" &&
         (bridge == nullptr || bridge->is_self() || !bridge->builder().empty());
}

size_t CasesPerProcess(const Case& input) {
  const auto* const target = std::ranges::find_if(
      kTargets, [&input](const TargetSpec& each) { return CanGenerate(each, input); });
  return target == kTargets.end() ? kUnknownCasesPerProcess : target->cases_per_process;
}

}  // namespace

WorkerPool::WorkerPool(Session& session, std::string suite, std::vector<Variant> variants,
                       uint64_t seed, std::function<void(FailedRun)> on_failure)
    : session_(session),
      suite_(std::move(suite)),
      variants_(std::move(variants)),
      on_failure_(std::move(on_failure)),
      random_(seed) {}

uint32_t WorkerPool::SpaceOf(const Variant& variant) const {
  return Feature::kModelSpace + 1 + (std::ranges::find(variants_, variant) - variants_.begin());
}

Execution WorkerPool::Execute(const Configuration& configuration, Case input) {
  input = configuration.Pin(WithoutForeignAssertions(std::move(input), configuration));
  input.bridge = input.engine = input.sanitizer = "";
  input.strict = false;
  return Run(configuration, input.options, nullptr, protocol::Execute{PrintCase(input)},
             CasesPerProcess(input));
}

Execution WorkerPool::Mutate(const Configuration& configuration, const TargetSpec& target,
                             std::vector<protocol::Breeding> cases, std::vector<Opcode> neglected) {
  const size_t packs_per_process = target.cases_per_process / cases.size();
  return Run(configuration, target.options, &target,
             protocol::Mutate{std::string(target.name), configuration.mode, std::move(cases),
                              std::move(neglected)},
             packs_per_process);
}

Execution WorkerPool::Run(const Configuration& configuration, OptionSet options,
                          const TargetSpec* target, const protocol::Message& request,
                          size_t cases_per_process) {
  const Variant& variant = configuration.variant;
  Owned worker = Acquire({variant, options});
  const Clock::time_point start = Clock::now();
  auto [text, ended, failure] = worker->Run(request, cases_per_process);
  Execution execution{.text = std::move(text),
                      .failed = failure.has_value(),
                      .layout = std::move(ended.layout),
                      .runs = std::move(ended.runs),
                      .lines = ended.lines,
                      .seconds = SecondsSince(start),
                      .peak_memory = ended.peak_memory};
  if (failure) {
    Report(*worker, *failure, target);
  } else if (ended.reported_mode != ModeName(configuration.mode)) {
    throw HarnessError(fmt::format("{} was asked for {}, but ran in another mode", variant.Preset(),
                                   ModeName(configuration.mode)));
  } else if (ended.edges.empty() && HasEdges(variant)) {
    throw HarnessError(variant.Preset() + " has lost its coverage instrumentation");
  } else {
    Reached& reached = execution.reached;
    for (const auto& [counter, origin] : ended.transitions) {
      reached.features.push_back({Feature::kModelSpace, counter});
      reached.origins[reached.features.back()] = origin;
    }
    reached.in_pack = !execution.layout.empty();
    reached.skipped = std::move(ended.skipped);
    const uint32_t space = SpaceOf(variant);
    for (const uint32_t edge : ended.edges) reached.features.push_back({space, edge});
    for (const auto& [edge, origin] : ended.rare_edges) reached.origins[{space, edge}] = origin;
  }
  CheckLeaks(*worker, worker->IsSpent());
  Release(std::move(worker));
  CheckUnchecked(false);
  return execution;
}

WorkerPool::Owned WorkerPool::Acquire(const WorkerKind& kind) {
  std::unique_lock lock(mutex_);
  ++busy_;
  const auto take = [this](auto place) {
    Owned worker = std::move(*place);
    asleep_.erase(place);
    return worker;
  };
  const auto fit =
      std::ranges::find_if(asleep_, [&kind](const Owned& each) { return each->kind() == kind; });
  if (fit != asleep_.end()) return take(fit);

  Owned evicted;
  if (busy_ + asleep_.size() > session_.options().jobs + kSpareWorkers) {
    // Few cases have options, so such a process will not be needed again soon. The first is spared,
    // as another job may be between two cases with it.
    const auto rare = std::find_if(std::next(asleep_.begin()), asleep_.end(),
                                   [](const Owned& each) { return !each->kind().options.empty(); });
    evicted = take(rare != asleep_.end() ? rare : std::prev(asleep_.end()));
  }
  const uint64_t seed = random_.Next();
  lock.unlock();
  if (evicted) CheckLeaks(*evicted, true);
  evicted.reset();
  return std::make_unique<FuzzWorker>(session_, kind, seed);
}

void WorkerPool::Release(Owned worker) {
  if (worker->IsSpent()) worker.reset();
  const std::scoped_lock lock(mutex_);
  --busy_;
  if (worker) asleep_.push_front(std::move(worker));
}

void WorkerPool::Close() {
  std::vector<Owned> workers;
  std::ranges::move(std::exchange(asleep_, {}), std::back_inserter(workers));
  ParallelFor(workers.size(), session_.options().jobs, [&](size_t i) {
    CheckLeaks(*workers[i], true);
    workers[i].reset();
  });
  ParallelFor(unchecked_.size(), session_.options().jobs, [this](size_t) { CheckUnchecked(true); });
}

void WorkerPool::CheckLeaks(FuzzWorker& worker, bool last_chance) {
  for (const LoggedFailure& leak : worker.CheckLeaks(last_chance)) Report(worker, leak, nullptr);
  std::vector<std::string> cases = worker.TakeUnchecked();
  // Whoever takes all failures wants only the first, and has had it.
  if (cases.empty() || on_failure_ || !HasLeakChecks(worker.kind().variant)) return;
  const std::scoped_lock lock(mutex_);
  auto waiting = std::ranges::find(unchecked_, worker.kind(), &Unchecked::kind);
  if (waiting == unchecked_.end()) waiting = unchecked_.insert(waiting, {worker.kind(), {}});
  std::ranges::move(cases, std::back_inserter(waiting->cases));
}

// Takes the cases of one kind of worker, if any are due.
void WorkerPool::CheckUnchecked(bool last_chance) {
  std::unique_lock lock(mutex_);
  const bool is_time = last_chance || SecondsSince(started_at_) >= unchecked_due_;
  const auto due = std::ranges::find_if(unchecked_, [is_time](const Unchecked& each) {
    return is_time || each.cases.size() >= kCasesPerLeakCheck;
  });
  if (due == unchecked_.end()) return;
  if (is_time) unchecked_due_ = 2 * SecondsSince(started_at_);
  const Unchecked taken = std::move(*due);
  unchecked_.erase(due);
  lock.unlock();

  // The run is ending, and not as a clean one.
  if (!session_.options().keep_going && session_.HasOpenFinding()) return;
  std::vector<Case> cases;
  std::ranges::transform(taken.cases, std::back_inserter(cases), ParseFromWorker);
  CheckLeaksAnew(session_, suite_, taken.kind.variant, std::move(cases));
}

void WorkerPool::Report(const FuzzWorker& worker, const LoggedFailure& failed,
                        const TargetSpec* target) {
  const Cell cell = worker.LatestConfiguration().cell();
  session_.AddRun({.suite = suite_,
                   .cell = cell,
                   .target = target != nullptr ? std::string(target->name) : "",
                   .failures = 1});
  if (!on_failure_ && !session_.Sight(FindingId(failed.failure), cell)) return;
  FailedRun run = worker.Blame(failed);
  run.suite = suite_;
  if (target != nullptr) run.target = target->name;
  on_failure_ ? on_failure_(std::move(run)) : Investigate(session_, run);
}

}  // namespace bridgefuzz
