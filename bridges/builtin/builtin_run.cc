#include "bridges/builtin/builtin_run.h"

#include <array>
#include <tuple>
#include <utility>

#include "bridges/builtin/app_owners.h"
#include "bridges/builtin/project_classes.h"
#include "bridges/builtin/sites.h"
#include "fuzzers/case/calls.h"
#include "fuzzers/fixtures/edge_log.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/scheduling/stacks.h"
#include "project/loader.h"
#include "sanitizers/annotations.h"

namespace bridgefuzz {
namespace {

BuiltinRun* current = nullptr;

}  // namespace

BuiltinRun& BuiltinRun::Current() { return *current; }

BuiltinRun::BuiltinRun(Bridge::RunSetup setup, WarmRuntime& warm, int number)
    : setup_(std::move(setup)), warm_(warm), number_(number), project_(setup_.world) {
  current = this;
  natives_.emplace(
      [this](NameId name) {
        const sanitizers::Unseen from_background_work;
        const Object& object = setup_.world.objects[name];
        // The model follows a group afterwards. Whether a function's block is still alive there,
        // the bridge alone knows.
        if (!is_racing_) return NativeSide::Belief{object.shape, object.Owners()};
        return NativeSide::Belief{object.shape,
                                  object.shape == Shape::kFunction ? 1 : object.Owners() + 1};
      },
      [this](HookKey key) {
        // No line runs on a thread of a project's.
        return CurrentPlace().worker != kStranger && setup_.on_hook(key, CurrentPlace());
      });
  Ledger::Get().RecordCallers(setup_.traced);
  Ledger::Get().StopAt(setup_.stop_at);
  WatchDeallocs(true);
  Reset(first());
  edge_log::BeginCase(std::array{sanitizers::OwnEdges(), ProjectEdges()});
}

void BuiltinRun::WatchDeallocs(bool watches) const {
  const Ledger::BridgeRetains bridge_retains = [](const void* object) {
    return bridge::CountRetainsOn(object) > 0;
  };
  Ledger::Get().AskOnDealloc(watches && setup_.world.has_project ? bridge_retains : nullptr);
}

// The runtimes of one case ask for the same class names.
void BuiltinRun::Reset(Driver& driver) const {
  driver.Call(Command::kReset, number_, setup_.traced ? 1 : 0);
  driver.Join();
}

// ---- Lines ----

void BuiltinRun::RunAt(Place place, const std::function<void()>& work) {
  edge_log::BeginLine(place.thread != Thread::kMain);
  if (place.thread != Thread::kWorker) return project_.RunOn(place.thread, work);
  StartOnWorker(place.worker, [&work] { TheProjectWork().RunLine(work); });
  DriverOf(place.worker).thread().AwaitAnswer();
}

void BuiltinRun::StartOnWorker(RuntimeId id, std::function<void()> work,
                               std::function<void()> on_idle) {
  DriverOf(id).thread().Start([&] { first().Call(Command::kPost, id); }, std::move(work),
                              std::move(on_idle));
}

void BuiltinRun::Perform(const Action& action, RuntimeId runtime) {
  const NameId x = action.arguments[0];
  switch (action.opcode) {
    case Opcode::kTurn:
      return first().runtime().RunReadyTasks();
    case Opcode::kStartRuntime:
      return Reset(*(others_[x] = Driver::Start(x, setup_.mode, action.arguments[1] != 0)));
    case Opcode::kStartWorker:
      return Reset(*(others_[x] = Driver::StartWorker(x, [&] { first().Call(action); })));
    case Opcode::kTeardown:
      return TearDown(x, action.arguments[1] != 0);
    case Opcode::kTeardownFirst:
      return TearDown(kFirstRuntime, action.arguments[0] != 0);
    case Opcode::kNotify:
      return Notify(x);
    case Opcode::kUnobserve:
      return Unobserve(x);
    case Opcode::kCreateInstance:
      return CreateInstance(x, action.arguments[1]);
    case Opcode::kHoldWork:
    case Opcode::kRunWork:
      return project_.Hold(action.opcode == Opcode::kHoldWork);
    default:
      if (IsCall(action)) return project_.Call(action, [&] { DriverOf(runtime).Call(action); });
      if (!natives_->Perform(action)) DriverOf(runtime).Call(action);
  }
}

// Runtimes of the main thread share its queue, so any of them runs the tasks of all.
void BuiltinRun::Turn(Until until) {
  project_.Turn([&] {
    if (until == Until::kIdle) {
      first().runtime().RunUntilIdle();
    } else {
      first().runtime().RunReadyTasks();
    }
  });
}

void BuiltinRun::TearDown(RuntimeId id, bool inside) {
  Driver& driver = DriverOf(id);
  if (inside) {
    driver.Call(Command::kEnd);
  } else if (driver.is_worker()) {
    first().Call(Command::kTerminate, id);
  } else {
    driver.ShutDown();
  }
}

void BuiltinRun::AwaitStragglers() {
  project_.EndLine();
  for (const auto& [id, driver] : others_) {
    if (setup_.world.failure || !driver->is_worker()) continue;
    if (setup_.world.runtimes.at(id).phase == RuntimeState::Phase::kGone)
      driver->thread().AwaitExit();
  }
}

// ---- Observations ----

bool BuiltinRun::ReadCounters(RuntimeId live) {
  Driver& driver = DriverOf(live);
  const int collections = driver.collections();
  driver.Call(Command::kAudit);
  return driver.collections() == collections;
}

std::vector<TracedEvent> BuiltinRun::TakeEvents() {
  std::vector<Ledger::Entry> entries = Ledger::Get().Take();
  std::vector<TracedEvent> events;
  events.reserve(entries.size());
  for (Ledger::Entry& entry : entries) {
    events.push_back({std::move(entry.event), std::move(entry.js_stack), SiteAmong(entry.callers),
                      LocateCallers(entry.callers)});
  }
  return events;
}

RuntimeHoldings BuiltinRun::Holdings(RuntimeId live) {
  const bridge::RuntimeCensus census = DriverOf(live).runtime().TakeCensus();
  return {.wrappers = static_cast<int>(census.wrappers),
          .pending_releases = static_cast<int>(census.pending_releases),
          .states = static_cast<int>(census.states),
          .references = static_cast<int>(census.references) - 1,  // The driver's own function.
          .unswept_states = static_cast<int>(census.unswept_states),
          .unswept_references = static_cast<int>(census.unswept_references)};
}

ProcessHoldings BuiltinRun::Holdings() {
  const bridge::ProcessCensus census = bridge::TakeProcessCensus();
  return {.retains = static_cast<int>(census.retains),
          .blocks = static_cast<int>(census.blocks) - Driver::BlocksHeld(),
          .adapters = static_cast<int>(census.adapters),
          .states = static_cast<int>(census.states),
          .fixtures = objects::Population(),
          .has_leftovers = ProjectRun::HasLeftovers()};
}

std::optional<int> BuiltinRun::RuntimesRetaining(NameId alive) {
  const sanitizers::Unseen unseen;
  return static_cast<int>(bridge::CountRetainsOn(natives_->AddressOf(alive)));
}

std::string BuiltinRun::KeeperOfValues() {
  return first().runtime().Evaluate("fuzzKeeperOfValues()").value_or("");
}

// ---- The end ----

bool BuiltinRun::End(Ending ending) {
  edge_log::EndCase();
  const bool is_sound = project_.IsSound();
  if (ending == Ending::kFailed || ending == Ending::kCorrupt) Abandon(ending);
  if (ending != Ending::kCorrupt) EndObservations();
  first().Leave();
  others_.clear();
  natives_.reset();
  if (ending == Ending::kSpent) first().ShutDown();
  const bool is_idle = project_.End(ending == Ending::kWarm);
  // What a failed case left on the main queue must not run during the next.
  if (ending == Ending::kFailed) first().runtime().RunReadyTasks();
  if (ending == Ending::kCorrupt) std::ignore = warm_.driver.release();
  if (ending != Ending::kWarm) warm_.driver.reset();
  return is_sound && is_idle;
}

// A runtime that may hold freed objects is never torn down, as that would release them.
void BuiltinRun::Abandon(Ending ending) {
  project_.EndLine();
  natives_.reset();
  if (ending == Ending::kCorrupt) {
    for (auto& [id, driver] : others_) std::ignore = driver.release();
    return;
  }
  first().ShutDown();
  for (const auto& [id, driver] : others_) {
    if (driver->is_worker()) driver->thread().AwaitExit();
  }
}

}  // namespace bridgefuzz
