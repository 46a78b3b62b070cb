#include "fuzzers/model/model.h"

#include <fmt/format.h>

#include <utility>
#include <variant>

#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

constexpr size_t kMaxNesting = 8;

}  // namespace

std::string Model::WhySkipped(const Action& action, RuntimeId runtime, Place place) const {
  return bridgefuzz::WhySkipped(world_, {action, runtime, place});
}

std::string Model::WhyNotTogether(std::span<const Frame> lines) const {
  return bridgefuzz::WhyNotTogether(world_, lines);
}

bool Model::MayNest() const {
  return !in_group_ && !IsOver() && !world_.met_stray_collection && !world_.ends_worker &&
         world_.frames.size() < kMaxNesting;
}

void Model::BeginLine(Place place) {
  ++world_.line;
  world_.place = place;
  world_.touched.clear();
  world_.lingering.clear();
  world_.met_stray_collection = world_.ends_worker = world_.in_turn = false;
  world_.project_call = nullptr;
  world_.uses.clear();
  world_.waited = line_runs_script_ = false;
  expectation_.reset();
  last_seen_.reset();
  if (world_.project.runs_freely) LetProjectRunFreely(world_);
  // Held work starts early if the line waits for it.
  if (world_.project.holds_work) LetProjectRun(world_);
}

void Model::Begin(const Action& action, RuntimeId runtime, Place place) {
  // An assertion is never skipped, so it may name a runtime that has not started.
  if (!world_.runtimes.contains(runtime)) runtime = kFirstRuntime;
  if (!world_.frames.empty()) world_.frames.back().reentered = true;
  world_.frames.push_back({action, runtime, place});
  if (world_.failure) return;
  if (action.spec().traits.Has(Trait::kAssertion)) expectation_ = action;
  const bool only_waits = action.opcode == Opcode::kGc || action.opcode == Opcode::kTurn;
  if (!only_waits && !expectation_) NoteNewGarbage(world_);
  world_.action = action;
  world_.waited = world_.waited || only_waits;
  if (action.spec().arguments[0].IsName()) world_.uses[action.arguments[0]] = action;
  line_runs_script_ = line_runs_script_ || RunsScript(action) || action.opcode == Opcode::kTurn;
  AllowForUnseen();
  ApplyEffects(world_, world_.frames.back());
}

// An engine collects only while it runs JavaScript or its event loop, and a loop that is not held
// runs only after a script.
void Model::AllowForUnseen() {
  if (!line_runs_script_) return;
  if (!world_.Has(Capability::kSeenCollections)) {
    for (auto& [id, runtime] : world_.runtimes) {
      if (runtime.live()) Collect(world_, runtime, world_.place, Thoroughness::kUnseen);
    }
  }
  if (!world_.Has(Capability::kHeldLoop)) MayHaveTurned(world_);
}

void Model::Observe(const Event& event) {
  if (IsOver()) return;
  AllowForUnseen();
  std::visit([&](const auto& what) { On(what, event.place); }, event.what);
}

void Model::End() {
  const Frame& frame = world_.frames.back();
  if (IsScript(frame.action)) CheckAnswered(world_, frame);
  world_.frames.pop_back();
}

void Model::BeginTurn(Place place) {
  if (!IsOver()) bridgefuzz::BeginTurn(world_, place);
}

void Model::EndTurn(Place place) {
  if (IsOver()) return;
  AllowForUnseen();
  bridgefuzz::EndTurn(world_, place);
  if (place.thread == Thread::kMain) CheckDeferredFired(world_);
  for (const auto& [id, runtime] : world_.runtimes) {
    if (runtime.home != place) continue;
    CheckTimersFired(world_, runtime);
    // A loop that runs freely, as a worker's does, cannot be seen to be idle.
    if (!runtime.is_worker() && world_.Has(Capability::kHeldLoop)) {
      CheckFinalizationsDelivered(world_, runtime);
    }
  }
}

void Model::EndLine(Inspector& inspector, bool with_census) {
  if (IsOver()) return;
  AllowForUnseen();
  if (world_.has_project && inspector.Activity().runs_freely) LetProjectRunFreely(world_);
  CheckCounts(world_, inspector);
  if (with_census) CheckCensus(world_, inspector);
  CheckLoansMade(world_);
  CheckDueInLine(world_);
  CheckAccessEvents(world_);
  if (expectation_) CheckExpectation(world_, *expectation_, last_seen_, inspector);
  expectation_.reset();
}

void Model::CheckCounters(RuntimeId runtime) {
  if (world_.failure || !world_.Has(Capability::kCounters)) return;
  bridgefuzz::CheckCounters(world_, world_.runtimes.at(runtime));
}

// Code that still waits for a promise would otherwise stay in a warm runtime.
bool Model::IsClean(Inspector& inspector) const {
  return world_.runtimes.at(kFirstRuntime).continuations.empty() && !FindLeak(world_, inspector);
}

void Model::CheckClean(Inspector& inspector) {
  if (!IsOver()) CheckLeaks(world_, inspector);
}

RuntimeState* Model::Running(RuntimeId id) {
  if (world_.IsLive(id)) return &world_.runtimes.at(id);
  if (world_.lingering.contains(id)) return nullptr;
  world_.Fail(
      {Check::kResult, "script ran after teardown", "a script ran in a runtime that has ended"});
  return nullptr;
}

void Model::On(const NativeCall& call, Place place) {
  world_.Touch(call.name);
  switch (call.kind) {
    case LedgerEntry::Kind::kMade:
      world_.objects[call.name].alive = true;
      break;
    case LedgerEntry::Kind::kRetained:
      break;
    case LedgerEntry::Kind::kReleased:
      ++world_.progress;
      NoteNewGarbage(world_);
      break;
    case LedgerEntry::Kind::kDeallocated:
      ++world_.progress;
      NoteNewGarbage(world_);
      CheckDealloc(world_, call, place);
      world_.objects[call.name].alive = false;
      world_.objects[call.name].count = 0;
      world_.objects[call.name].died_on = place;
      // After a failure the timeline shows the death, and the rest stays as it should have been.
      if (!world_.failure) Deallocate(world_, call.name);
      break;
  }
}

void Model::On(const CollectionStarted& collection, Place place) {
  RuntimeState& runtime = world_.runtimes.at(collection.runtime);
  Frame* frame = world_.frames.empty() ? nullptr : &world_.frames.back();
  const bool in_gc =
      frame != nullptr && frame->action.opcode == Opcode::kGc && frame->runtime == runtime.id;
  const bool forced = in_gc && !std::exchange(frame->collected, true) && !world_.stressed;
  if (!forced) {
    world_.met_stray_collection = true;
    runtime.stray_collection_line = world_.line;
  }

  auto thoroughness = collection.full ? Thoroughness::kFull : Thoroughness::kYoung;
  if (forced && collection.full && frame->action.As<GcKind>(0) == GcKind::kFull &&
      world_.frames.size() == 1 && !world_.met_stray_collection && !world_.overlap.turning &&
      ++runtime.collections_in_a_row >= world_.promises.collections_to_release) {
    thoroughness = Thoroughness::kExact;
    // In a group a -dealloc may be midway, and tell the runtime only after this sweep.
    if (!in_group_) runtime.states_to_sweep = 0;
  }
  Collect(world_, runtime, place, thoroughness);
  if (forced) return;
  // It may also have met a wrapper that was on its way to a script.
  for (const Counter counter : {Counter::kResurrections, Counter::kCollected, Counter::kPromotions,
                                Counter::kDemotions, Counter::kQueuedReleases}) {
    runtime.Count(counter, Truth::kMaybe);
  }
}

void Model::On(const Sighting& sighting, Place place) {
  RuntimeState* runtime = Running(sighting.runtime);
  if (runtime == nullptr) return;
  if (sighting.role == Sighting::Role::kHeld) last_seen_ = sighting;
  if (world_.Roots()) runtime->Count(Counter::kPromotions, Truth::kMaybe);
  CheckSighting(world_, sighting, place);
}

void Model::On(const Reply& reply, Place /*place*/) {
  Frame& frame = world_.frames.back();
  if (frame.action.opcode == Opcode::kExpectReleased && last_seen_) {
    last_seen_->answered = reply.object;
  }
  CheckReply(world_, frame, reply);
}

void Model::On(const Callback& callback, Place place) {
  if (callback.kind == Callback::Kind::kFired) return CheckFired(world_, callback.id, place);
  RuntimeState* runtime = Running(callback.runtime);
  if (runtime == nullptr) return;
  ++world_.progress;
  NoteNewGarbage(world_);
  switch (callback.kind) {
    case Callback::Kind::kFinalized:
      return CheckFinalization(world_, *runtime, callback.id);
    case Callback::Kind::kTimer:
      return CheckTimer(world_, *runtime, callback.id, place);
    case Callback::Kind::kAccessEvent:
      --runtime->access_events_due;
      return;
    case Callback::Kind::kHandler:
      return CheckHandler(world_, *runtime, callback.id);
    case Callback::Kind::kHeard:
      return CheckHeard(world_, *runtime, callback.id);
    case Callback::Kind::kFired:
      return;
  }
}

void Model::On(const CounterRead& read, Place /*place*/) {
  world_.runtimes.at(read.runtime)[read.counter].read = read.value;
  if (read.counter == Counter::kCollected) ++world_.progress;
}

void Model::On(const Delivery& delivery, Place /*place*/) {
  world_.frames.back().deliveries.push_back(delivery.text);
}

// A project's -dealloc may call a script, as it likes.
void Model::On(const LockerWanted& /*wanted*/, Place /*place*/) {
  if (world_.has_project || world_.frames.empty()) return;
  const std::string_view keyword = world_.frames.back().action.spec().keyword;
  world_.Fail({Check::kLockerWait, "a retain or release asked for the Locker",
               fmt::format("the bridge asked for the Locker during a native `{}`", keyword),
               std::nullopt, "no wait for the Locker"});
}

void Model::On(const UncaughtError& error, Place /*place*/) {
  world_.Fail({Check::kResult, "uncaught exception", "a script threw: " + error.message});
}

}  // namespace bridgefuzz
