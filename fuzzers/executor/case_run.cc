#include "fuzzers/executor/case_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fuzzers/case/calls.h"
#include "fuzzers/case/groups.h"
#include "fuzzers/executor/transitions.h"
#include "fuzzers/model/closing.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

bool Looks(const World& world, const Action& assertion, RuntimeId runtime, Place place) {
  if (!assertion.spec().traits.Has(Trait::kAddressable) || !world.IsLive(runtime)) return false;
  const RuntimeState& state = world.runtimes.at(runtime);
  const auto binding = state.bindings.find(assertion.arguments[0]);
  return binding != state.bindings.end() && binding->second.variable != kNoNode &&
         (!state.is_worker() || place == state.home);
}

Failure::Excess ExcessOf(const Failure& failure) {
  using enum Failure::Excess;
  if (failure.check == Check::kLeak) return kRetain;
  if (failure.check == Check::kRetainCount) {
    const std::string_view rule =
        std::string_view(failure.signature).substr(0, failure.signature.find(" / "));
    return rule.ends_with(" retains") || rule.ends_with(" too high") ? kRetain : kRelease;
  }
  const bool may_be_early = failure.check == Check::kEarlyDealloc ||
                            failure.check == Check::kDeallocThread ||
                            failure.check == Check::kState;
  return may_be_early ? kRelease : kNone;
}

}  // namespace

CaseRun::CaseRun(const Expansion& input, Mode mode, Bridge& bridge, Watchdog& watchdog,
                 const RunOptions& options)
    : input_(input.flat),
      sources_(input.sources),
      watchdog_(watchdog),
      traces_(options.trace),
      batches_(options.batched),
      on_line_(options.on_line),
      model_(input_, bridge.ContractOf(mode)),
      timeline_(model_.world(), options),
      bridge_(bridge.Begin(
          {mode, model_.world(), options.trace,
           [this](HookKey key, Place place) { return RunHook(key, place); },
           [this](const std::string& progress, Place place) { NoteProgress(progress, place); },
           options.stop_at})),
      has_run_(sources_.empty() ? 0 : std::ranges::max(sources_) + 1),
      baseline_(bridge_->Holdings()) {
  outcome_.runs.resize(AllOperations().size());
  ForgetPasts(input_.names.size());
}

Outcome CaseRun::Run() {
  outcome_.reported_mode = bridge_->ReportedMode();
  RunSteps(input_.operations);
  if (!model_.IsOver()) Close();
  for (SkippedLine& line : outcome_.skipped) line.ran_too = has_run_[line.operation];
  if (world().project.abandoned_by) outcome_.abandoned_at = index_;
  if (model_.failure()) {
    outcome_.failure = model_.failure();
    outcome_.failure->operation = index_;
    outcome_.failure->excess = ExcessOf(*outcome_.failure);
    if (world().failed_object) outcome_.failure->object = world().NameOf(*world().failed_object);
    if (!world().project.has_leaked) {
      outcome_.failure->title += timeline_.ProjectsPart(*outcome_.failure);
    } else if (traces_) {
      BlameLeak(*outcome_.failure);
    }
    const CheckName& check = outcome_.failure->check;
    outcome_.reusable = check != Check::kEarlyDealloc && check != Check::kIdentity;
  }
  outcome_.reusable &= bridge_->End(Ending());
  outcome_.timeline = std::move(timeline_).Take();
  return std::move(outcome_);
}

// The model gives all leaks one signature, which would make them one finding.
void CaseRun::BlameLeak(Failure& leak) {
  const std::optional<NameId> name = world().failed_object;
  std::string cause;
  std::string location;
  if (const std::optional<Site> site = name ? blame_.Unbalanced(*name) : std::nullopt) {
    cause = "retained in " + site->function;
    location = " " + site->location;
  } else if (name && world().objects[*name].origin != nullptr) {
    cause = "made by " + world().objects[*name].origin->title;
  } else if (const std::optional<int32_t> cls = name ? world().objects[*name].cls : std::nullopt) {
    cause = "an instance of " + TheCatalog().classes[*cls].name;
  } else if (const std::string keeper = bridge_->KeeperOfValues(); !keeper.empty()) {
    cause = "given to " + keeper;
  } else {
    return;
  }
  leak.title += fmt::format("; {}{}", cause, location);
  leak.former_signature = std::exchange(leak.signature, "never let go / " + cause);
}

BridgeRun::Ending CaseRun::Ending() const {
  using enum BridgeRun::Ending;
  if (model_.IsOver()) return outcome_.reusable ? kFailed : kCorrupt;
  if (world().project.has_survivors || world().project.runs_freely) return kSpent;
  return world().IsLive(kFirstRuntime) && !input_.options.Has(Option::kFreshRuntime) ? kWarm
                                                                                     : kSpent;
}

int CaseRun::RetainCount(NameId alive) {
  const int count = bridge_->RetainCount(alive);
  timeline_.NoteCount(alive, count);
  return count;
}

ProcessHoldings CaseRun::Holdings() {
  const ProcessHoldings now = bridge_->Holdings();
  return {.retains = now.retains - baseline_.retains,
          .blocks = now.blocks - baseline_.blocks,
          .adapters = now.adapters - baseline_.adapters,
          .states = now.states - baseline_.states,
          .fixtures = now.fixtures - baseline_.fixtures,
          .has_leftovers = now.has_leftovers};
}

// ---- Steps ----

void CaseRun::RunSteps(std::span<const Operation> operations) {
  for (size_t next = 0; next < operations.size() && !model_.IsOver();) {
    const auto run_next = [&] { RunStep(operations[next++]); };
    const Thread thread = operations[next].thread;
    const auto fits_batch = [&](size_t i) {
      return batches_ && i < operations.size() && operations[i].thread == thread &&
             !operations[i].runtime && !operations[i].group &&
             operations[i].opcode != Opcode::kSettle;
    };
    // Without schedule points, a group's lines run in turn, which is one of their orders.
    if (operations[next].group && world().Has(Capability::kSchedulePoints)) {
      const std::span<const Operation> group = GroupAt(input_, next);
      RunGroup(group);
      next += group.size();
    } else if (fits_batch(next)) {
      bridge_->RunAt({thread}, [&] {
        for (batch_goes_on_ = true; batch_goes_on_ && !model_.IsOver(); run_next()) {
          batch_goes_on_ = fits_batch(next + 1);
        }
      });
    } else {
      run_next();
    }
  }
}

void CaseRun::RunStep(const Operation& operation) {
  if (!closing_) index_ = IndexOf(operation);
  timeline_.BeginStep(operation, index_);
  std::string why_skipped;
  if (operation.opcode == Opcode::kSettle) {
    Settle();
  } else {
    why_skipped = RunLine(operation);
  }
  timeline_.EndStep(why_skipped);
  if (closing_) return;
  why_skipped.empty() ? NoteRan(operation) : NoteSkipped({*index_, std::move(why_skipped)});
}

void CaseRun::NoteSkipped(SkippedLine line) {
  if (skipped_.insert(line.operation).second) outcome_.skipped.push_back(std::move(line));
}

void CaseRun::NoteRan(const Operation& operation) {
  has_run_[IndexOf(operation)] = true;
  ++outcome_.lines;
  ++outcome_.runs[static_cast<size_t>(operation.opcode)];
  if (on_line_) on_line_({SubjectOf(operation), static_cast<uint32_t>(*index_)});
}

void CaseRun::Settle() {
  const int enough = 1 + world().promises.collections_to_release;
  for (int quiet_rounds = 0; quiet_rounds < enough && !model_.IsOver();) {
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
  for (bool settled = false; !model_.IsOver() && !model_.IsClean(*this);) {
    std::vector<Operation> steps = LettingGo(world());
    if (steps.empty() && settled) steps = CycleBreaking(world());
    if (steps.empty() && settled) break;
    settled = steps.empty();
    if (settled) steps.push_back({Action{Opcode::kSettle}});
    RunSteps(steps);
  }
  model_.CheckClean(*this);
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
  if (model_.IsOver()) return {};
  const RuntimeId runtime = operation.runtime.value_or(kFirstRuntime);
  const Place place = PlaceOf(operation);
  std::string why_skipped = model_.WhySkipped(operation, runtime, place);
  if (!why_skipped.empty()) return why_skipped;

  const Routine* routine = IsCall(operation) ? RoutineOf(world(), operation) : nullptr;
  watchdog_.Watch(operation.spec().keyword, index_,
                  routine != nullptr ? std::string_view(routine->title) : "");
  model_.BeginLine(place);
  bridge_->RunAt(place, [&] { RunAction(operation, runtime, place); });
  bridge_->AwaitStragglers();
  Observe();
  if (place.thread == Thread::kWorker) model_.EndTurn(place);
  CheckLine(place);
  timeline_.NoteTouched(runtime);
  return {};
}

// A collection on another thread leaves tasks for a worker's loop, which runs them at once.
void CaseRun::AwaitWorkersThatCollected(Place place) {
  for (const auto& [id, runtime] : world().runtimes) {
    if (runtime.stray_collection_line != world().line || runtime.home == place) continue;
    if (model_.IsOver() || !runtime.is_worker() || !runtime.live()) continue;
    if (!world().IsLive(kFirstRuntime)) continue;
    bridge_->RunAt(runtime.home, [] {});
    Observe();
    model_.EndTurn(runtime.home);
  }
}

// Counts come first, since entering a runtime to read its counters could finish what the line
// wrongly left undone.
void CaseRun::CheckLine(Place place) {
  AwaitWorkersThatCollected(place);
  model_.EndLine(*this, !batch_goes_on_);
  const bool reads_counters = !batch_goes_on_ && world().Has(Capability::kCounters);
  for (const auto& [id, runtime] : world().runtimes) {
    if (model_.IsOver() || !runtime.live() || !reads_counters) continue;
    if (!runtime.is_worker()) {
      const bool current = bridge_->ReadCounters(id);
      Observe();
      if (!current) continue;  // The next line's reading has what this one missed.
    } else if (runtime.home != place) {
      continue;  // A worker reads its own, as each of its lines ends.
    }
    model_.CheckCounters(id);
  }
  if (!world().met_stray_collection) return;
  outcome_.disturbed = !world().stressed;
  model_.EndLine(*this);
}

void CaseRun::Note(const TracedEvent& entry) {
  timeline_.Note(entry);
  if (traces_) blame_.Note(entry, world().line);
}

void CaseRun::Observe() {
  for (const TracedEvent& entry : bridge_->TakeEvents()) {
    Note(entry);
    model_.Observe(entry.event);
  }
}

// ---- Actions ----

void CaseRun::RunAction(const Operation& operation, RuntimeId runtime, Place place) {
  Observe();
  if (index_) NoteTransition(world(), operation, runtime, place, *index_);
  model_.Begin(operation, runtime, place);
  if (operation.opcode == Opcode::kGc && operation.As<GcKind>(0) == GcKind::kFull) {
    ++outcome_.forced_collections;
  }
  if (!operation.spec().traits.Has(Trait::kAssertion)) {
    if (!model_.IsOver()) Perform(operation, runtime);
  } else if (Looks(world(), operation, runtime, place)) {
    bridge_->Perform(operation, runtime);
  }
  Observe();
  if (!model_.failure() && world().frames.size() == 1) {
    timeline_.ForgetProgress();
  }
  model_.End();
}

void CaseRun::Perform(const Operation& operation, RuntimeId runtime) {
  if (operation.opcode == Opcode::kTurn) return Turn(BridgeRun::Until::kNoTaskIsReady);
  if (!operation.nested) {
    bridge_->Perform(operation, runtime);
  } else {
    const Action action = AddHook(operation);
    bridge_->Perform(action, runtime);
    if (!RunsLater(operation)) hooks_.erase(action.Running());
  }
  if (operation.opcode != Opcode::kAwait) return;
  Turn(BridgeRun::Until::kIdle);
  bridge_->ConcludeAwait();
}

Action CaseRun::AddHook(const Operation& operation) {
  Action action = operation;
  const HookKey key = action.Running() != 0 ? --last_key_ : action.arguments[0];
  action.SetRunning(key);
  hooks_[key] = {*operation.nested, Thread::kMain, operation.runtime};
  // Settings are the first runtime's to change, whichever runtime the line is in.
  if (operation.nested->spec().traits.Has(Trait::kReachesScript)) hooks_[key].runtime.reset();
  return action;
}

bool CaseRun::RunHook(HookKey key, Place place) {
  if (const auto racing = racing_hooks_.find(key); racing != racing_hooks_.end()) {
    bridge_->RaceNested([&] { PerformInGroup(racing->second); });
    return true;
  }
  // While a worker ends, its thread and its parent's both run, and the turn is the parent's.
  if (place != world().place || !model_.MayNest()) return false;
  Observe();
  if (!model_.MayNest() || !hooks_.contains(key)) return false;
  const Operation& hook = hooks_.at(key);
  const RuntimeId runtime = hook.runtime.value_or(kFirstRuntime);
  const std::string why_skipped = model_.WhySkipped(hook, runtime, place);
  timeline_.NoteNested(key, hook, why_skipped);
  if (!why_skipped.empty()) return true;
  ++outcome_.runs[static_cast<size_t>(hook.opcode)];
  RunAction(hook, runtime, place);
  return model_.MayNest();
}

// What the earlier steps did is judged first, so that a failure keeps the step that it came in.
void CaseRun::NoteProgress(const std::string& progress, Place place) {
  if (place != world().place || !model_.MayNest() || world().frames.size() != 1) return;
  Observe();
  if (!model_.IsOver()) timeline_.NoteProgress(progress);
}

void CaseRun::Turn(BridgeRun::Until until) {
  Observe();
  model_.BeginTurn({});
  bridge_->Turn(until);
  Observe();
  model_.EndTurn({});
}

}  // namespace bridgefuzz
