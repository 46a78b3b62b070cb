#include "fuzzers/executor/case_run.h"

#include <algorithm>
#include <utility>

#include "bridges/builtin/contracts.h"
#include "fuzzers/case/groups.h"
#include "fuzzers/executor/transitions.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/model/closing.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

int runs_started = 0;

bool Looks(const World& world, const Action& assertion, RuntimeId runtime, Place place) {
  if (!assertion.spec().traits.Has(Trait::kAddressable) || !world.IsLive(runtime)) return false;
  const RuntimeState& state = world.runtimes.at(runtime);
  const auto binding = state.bindings.find(assertion.arguments[0]);
  return binding != state.bindings.end() && binding->second.variable != kNoNode &&
         (!state.is_worker() || place == state.home);
}

}  // namespace

CaseRun::CaseRun(const Case& input, Mode mode, Driver& first, Watchdog& watchdog,
                 const RunOptions& options)
    : input_(input),
      mode_(mode),
      first_(first),
      watchdog_(watchdog),
      traces_(options.trace),
      batches_(options.batched),
      number_(++runs_started),
      model_(input, BuiltinContract(mode)),
      timeline_(model_.world(), options) {
  natives_.emplace(world(), [this](NameId dying) { return RunHook(dying); });
  Ledger::Get().FindSites(traces_ && world().has_project);
}

CaseRun::~CaseRun() { first_.Leave(); }

Outcome CaseRun::Run() {
  Reset(first_);
  baseline_ = Holdings();
  RunSteps(input_.operations, 0);
  if (!model_.failure()) Close();
  if (model_.failure()) {
    outcome_.failure = model_.failure();
    outcome_.failure->operation = index_;
    outcome_.failure->title += timeline_.ProjectsPart(*outcome_.failure);
    Abandon();
  }
  outcome_.timeline = std::move(timeline_).Take();
  return std::move(outcome_);
}

// The runtimes of one case ask for the same class names.
void CaseRun::Reset(Driver& driver) {
  driver.Call(Command::kReset, number_, traces_ ? 1 : 0);
  driver.Join();
}

RuntimeHoldings CaseRun::Holdings(RuntimeId live) {
  const bridge::RuntimeCensus census = DriverOf(live).runtime().TakeCensus();
  return {.wrappers = static_cast<int>(census.wrappers),
          .pending_releases = static_cast<int>(census.pending_releases),
          .states = static_cast<int>(census.states),
          .references = static_cast<int>(census.references) - 1};  // The driver's own function.
}

ProcessHoldings CaseRun::Holdings() {
  const bridge::ProcessCensus census = bridge::TakeProcessCensus();
  return {.retains = static_cast<int>(census.retains) - baseline_.retains,
          .blocks = static_cast<int>(census.blocks) - Driver::BlocksHeld() - baseline_.blocks,
          .adapters = static_cast<int>(census.adapters) - baseline_.adapters,
          .states = static_cast<int>(census.states) - baseline_.states,
          .fixtures = NativeSide::FixturePopulation() - baseline_.fixtures};
}

// ---- Steps ----

void CaseRun::RunSteps(std::span<const Operation> operations, std::optional<size_t> first) {
  for (size_t next = 0; next < operations.size() && !model_.failure();) {
    const auto run_next = [&] {
      RunStep(operations[next], first ? std::optional(*first + next) : std::nullopt);
      ++next;
    };
    const Thread thread = operations[next].thread;
    const auto fits_batch = [&](size_t i) {
      return batches_ && i < operations.size() && operations[i].thread == thread &&
             !operations[i].runtime && !operations[i].group &&
             operations[i].opcode != Opcode::kSettle;
    };
    if (operations[next].group) {
      const std::span<const Operation> group = GroupAt(input_, next);
      RunGroup(group, next);
      next += group.size();
    } else if (fits_batch(next)) {
      RunOn(thread, [&] {
        for (batch_goes_on_ = true; batch_goes_on_ && !model_.failure(); run_next()) {
          batch_goes_on_ = fits_batch(next + 1);
        }
      });
    } else {
      run_next();
    }
  }
}

void CaseRun::RunStep(const Operation& operation, std::optional<size_t> index) {
  index_ = index;
  timeline_.BeginStep(operation, index);
  std::string why_skipped;
  if (operation.opcode == Opcode::kSettle) {
    Settle();
  } else {
    why_skipped = RunLine(operation);
  }
  timeline_.EndStep(why_skipped);
  if (index && !why_skipped.empty()) outcome_.skipped.push_back({*index, std::move(why_skipped)});
}

void CaseRun::Settle() {
  const int enough = 1 + world().promises.collections_to_release;
  for (int quiet_rounds = 0; quiet_rounds < enough && !model_.failure();) {
    // A case must be quick, so its closing stops as soon as there is nothing left to find.
    if (closing_ && model_.IsClean(*this)) return;
    const int progress = world().progress;
    for (const auto& [id, runtime] : world().runtimes) {
      if (!runtime.live()) continue;
      Operation collect = {Action{Opcode::kGc}, runtime.home.thread};
      if (id != kFirstRuntime) collect.runtime = id;
      RunLine(collect);
    }
    RunLine({Action{Opcode::kTurn}});
    quiet_rounds = world().progress == progress ? quiet_rounds + 1 : 0;
  }
}

// The first settling still has cycles in it, which the model excuses by seeing them reachable.
// Deallocs can take new holds, but each object has only one dealloc, so this ends.
void CaseRun::Close() {
  closing_ = true;
  index_.reset();
  RunSteps(LastLook(world()));
  for (bool settled = false; !model_.failure() && !model_.IsClean(*this);) {
    std::vector<Operation> steps = LettingGo(world());
    if (steps.empty() && settled) steps = CycleBreaking(world());
    if (steps.empty() && settled) break;
    settled = steps.empty();
    if (settled) steps.push_back({Action{Opcode::kSettle}});
    RunSteps(steps);
  }
  model_.CheckClean(*this);
}

void CaseRun::Abandon() {
  const CheckName& check = outcome_.failure->check;
  outcome_.reusable = check != Check::kEarlyDealloc && check != Check::kIdentity;
  AwaitProjectWork();
  natives_.reset();
  if (!outcome_.reusable) {
    for (auto& [id, driver] : others_) std::ignore = driver.release();
    return;
  }
  first_.ShutDown();
  for (const auto& [id, driver] : others_) {
    if (driver->is_worker()) driver->AwaitExit();
  }
}

// ---- Lines ----

Place CaseRun::PlaceOf(const Operation& operation) const {
  const auto is_live_worker = [&](RuntimeId id) {
    return world().IsLive(id) && world().runtimes.at(id).is_worker() &&
           world().IsLive(kFirstRuntime);
  };
  // A worker closes itself on its own thread.
  if (operation.opcode == Opcode::kTeardown && operation.arguments[1] != 0 &&
      is_live_worker(operation.arguments[0])) {
    return {Thread::kWorker, operation.arguments[0]};
  }
  if (operation.thread != Thread::kWorker) return {operation.thread};
  return is_live_worker(*operation.runtime) ? Place{Thread::kWorker, *operation.runtime} : Place{};
}

std::string CaseRun::RunLine(const Operation& operation) {
  if (model_.failure()) return {};
  const RuntimeId runtime = operation.runtime.value_or(kFirstRuntime);
  const Place place = PlaceOf(operation);
  std::string why_skipped = model_.WhySkipped(operation, runtime, place);
  if (!why_skipped.empty()) return why_skipped;

  watchdog_.Watch(operation.spec().keyword, index_);
  model_.BeginLine(place);
  RunAt(place, [&] { RunAction(operation, runtime, place); });
  AwaitProjectWork();
  for (const auto& [id, driver] : others_) {
    if (model_.failure() || !driver->is_worker()) continue;
    if (world().runtimes.at(id).phase == RuntimeState::Phase::kGone) driver->AwaitExit();
  }
  Observe();
  if (place.thread == Thread::kWorker) model_.EndTurn(place);
  Check(place);
  timeline_.NoteTouched(runtime);
  return {};
}

void CaseRun::RunAt(Place place, const std::function<void()>& work) {
  if (place.thread != Thread::kWorker) return RunOn(place.thread, work);
  StartOnWorker(place.worker, work);
  DriverOf(place.worker).AwaitAnswer();
}

void CaseRun::StartOnWorker(RuntimeId id, std::function<void()> work,
                            std::function<void()> on_idle) {
  DriverOf(id).StartOnWorker([&] { first_.Call(Command::kPost, id); }, std::move(work),
                             std::move(on_idle));
}

// Counts come first, since entering a runtime to read its counters could finish what the line
// wrongly left undone.
void CaseRun::Check(Place place) {
  model_.EndLine(*this, !batch_goes_on_);
  for (const auto& [id, runtime] : world().runtimes) {
    if (model_.failure() || !runtime.live() || batch_goes_on_) continue;
    if (!runtime.is_worker()) {
      Driver& driver = DriverOf(id);
      const int collections = driver.collections();
      driver.Call(Command::kAudit);
      Observe();
      // The counters may have been read before that collection. The next line's reading has it.
      if (driver.collections() != collections) continue;
    } else if (runtime.home != place) {
      continue;  // A worker reads its own, as each of its lines ends.
    }
    model_.CheckCounters(id);
  }
  if (!world().met_stray_collection) return;
  met_stray_collection_ = true;
  model_.EndLine(*this);
}

void CaseRun::Observe() {
  for (const Ledger::Entry& entry : Ledger::Get().Take()) {
    timeline_.Note(entry);
    model_.Observe(entry.event);
  }
}

// ---- Actions ----

void CaseRun::RunAction(const Operation& operation, RuntimeId runtime, Place place) {
  Observe();
  if (!closing_) NoteTransition(world(), operation, runtime, place);
  model_.Begin(operation, runtime, place);
  if (operation.opcode == Opcode::kGc && operation.As<GcKind>(0) == GcKind::kFull) {
    ++outcome_.forced_collections;
  }
  if (!operation.spec().traits.Has(Trait::kAssertion)) {
    if (!model_.failure()) Perform(operation, runtime);
  } else if (Looks(world(), operation, runtime, place)) {
    DriverOf(runtime).Call(operation);
  }
  Observe();
  model_.End();
}

void CaseRun::Perform(const Operation& operation, RuntimeId runtime) {
  const NameId x = operation.arguments[0];
  switch (operation.opcode) {
    case Opcode::kTurn:
      return Turn(&bridge::Runtime::RunReadyTasks);
    case Opcode::kAwait:
      first_.Call(operation);
      Turn(&bridge::Runtime::RunUntilIdle);
      return first_.Call(Command::kConclude);
    case Opcode::kStartRuntime:
      return Reset(*(others_[x] = Driver::Start(x, mode_)));
    case Opcode::kStartWorker:
      return Reset(*(others_[x] = Driver::StartWorker(x, [&] { first_.Call(operation); })));
    case Opcode::kTeardown:
      return TearDown(x, operation.arguments[1] != 0);
    case Opcode::kTeardownFirst:
      return TearDown(kFirstRuntime, operation.arguments[0] != 0);
    case Opcode::kOnDealloc:
      hooks_[x] = {*operation.nested, Thread::kMain, operation.runtime};
      break;
    default:
      break;
  }
  if (!natives_->Perform(operation)) DriverOf(runtime).Call(operation);
}

bool CaseRun::RunHook(NameId dying) {
  // While a worker ends, its thread and its parent's both run, and the turn is the parent's.
  const Place place = CurrentPlace();
  if (place != world().place || !model_.MayNest()) return false;
  Observe();
  if (!model_.MayNest()) return false;
  const Operation& hook = hooks_.at(dying);
  const RuntimeId runtime = hook.runtime.value_or(kFirstRuntime);
  const std::string why_skipped = model_.WhySkipped(hook, runtime, place);
  timeline_.NoteNested(dying, hook, why_skipped);
  if (why_skipped.empty()) RunAction(hook, runtime, place);
  return model_.MayNest();
}

// Runtimes of the main thread share its queue, so any of them runs the tasks of all.
void CaseRun::Turn(void (bridge::Runtime::*run)()) {
  Observe();
  model_.BeginTurn({});
  // What a project's code does in the background may come back to the main queue.
  do {
    (first_.runtime().*run)();
  } while (AwaitProjectWork());
  Observe();
  model_.EndTurn({});
}

void CaseRun::TearDown(RuntimeId id, bool inside) {
  Driver& driver = DriverOf(id);
  if (inside) {
    driver.Call(Command::kEnd);
  } else if (driver.is_worker()) {
    first_.Call(Command::kTerminate, id);
  } else {
    driver.ShutDown();
  }
}

}  // namespace bridgefuzz
