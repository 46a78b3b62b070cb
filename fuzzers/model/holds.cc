// The stages of the bridge's one retain: wrapped, queued, released.

#include <algorithm>
#include <utility>

#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

void Drain(World& world, RuntimeState& runtime, bool certainly = true) {
  if (certainly) runtime.queued.high -= std::exchange(runtime.discarded_releases, 0);
  if (runtime.queued.high == 0) return;
  for (auto& [name, binding] : runtime.bindings) {
    if (!binding.holds.Has(Hold::kQueued)) continue;
    const Holds kept = certainly ? binding.holds & kOnlyWrapped : binding.holds;
    runtime.SetHolds(binding, kept | kOnlyNone);
    world.Touch(name, Cause::kDrain);
  }
}

void LetGoOfData(World& world, NameId name) {
  Object& buffer = world.objects[name];
  if (std::exchange(buffer.retains_data, Truth::kNo) != Truth::kNo) world.Touch(buffer.data);
}

void ForgetDisconnected(RuntimeState& runtime) {
  std::erase_if(runtime.handlers, [](const Handler& handler) { return !handler.connected; });
}

// What the bridge is allowed to put off until a turn.
void CatchUp(World& world, RuntimeState& runtime) {
  ForgetDisconnected(runtime);
  for (auto& [name, binding] : runtime.bindings) {
    const bool released = std::erase(binding.others, kNoNode) > 0;
    const bool noticed =
        !runtime.is_worker() && std::exchange(world.objects[name].release_unnoticed, false);
    if (released) world.Touch(name, Cause::kDrain);
    if (released || noticed) {
      ++world.progress;
      NoteNewGarbage(world);
    }
  }
}

}  // namespace

void Retire(World& world, RuntimeState& runtime, NameId name, Place place, Truth happened) {
  Binding& binding = runtime.bindings[name];
  Truth queued = place == runtime.home ? Truth::kNo : binding.home_bound;
  if (world.promises.release_time == Promises::ReleaseTime::kByNextTurn) {
    queued = std::max(queued, Truth::kMaybe);
  }
  const bool certain = happened == Truth::kYes && binding.holds == kOnlyWrapped;
  runtime.Count(Counter::kQueuedReleases, certain ? queued : std::min(queued, Truth::kMaybe));
  if (queued != Truth::kNo) runtime.SetHolds(binding, binding.holds | kOnlyQueued);
  if (queued != Truth::kYes) runtime.SetHolds(binding, binding.holds | kOnlyNone);
  binding.retired_in_line = world.line;
  world.Touch(name);
  if (happened == Truth::kYes) Narrow(world, runtime, name, {Hold::kNone, Hold::kQueued});
}

void Narrow(World& world, RuntimeState& runtime, NameId name, Holds possible) {
  Binding& binding = runtime.bindings[name];
  runtime.SetHolds(binding, binding.holds & possible);
  if (binding.wrapper == kNoNode) return;
  Node& wrapper = runtime.nodes[binding.wrapper];
  if (binding.holds == kOnlyWrapped) wrapper.exists = Truth::kYes;
  if (binding.holds.Has(Hold::kWrapped)) return;

  if (wrapper.release == Node::Release::kNone) {
    wrapper.release = Node::Release::kCollected;
    if (IsNativeObject(world.objects[name].shape)) ++runtime[Counter::kCollected].low;
  }
  Unmirror(runtime, binding.wrapper);
  binding.wrapper = kNoNode;
}

void LetGo(World& world, RuntimeState& runtime, NameId name) {
  runtime.SetHolds(runtime.bindings[name], kOnlyNone);
  Narrow(world, runtime, name, kOnlyNone);
}

void Wrap(World& world, RuntimeState& runtime, NameId name, int serial, Place place) {
  Binding& binding = runtime.bindings[name];
  if (!world.promises.one_wrapper && binding.wrapper != kNoNode) {
    binding.others.push_back(std::exchange(binding.wrapper, kNoNode));
  } else if (!world.promises.takes_over && binding.holds.Has(Hold::kQueued)) {
    binding.others.push_back(kNoNode);
  }
  Narrow(world, runtime, name, {Hold::kNone, Hold::kQueued});
  // A release that stays on its thread waits too, until the end of the line at the latest.
  const bool may_take_over =
      binding.holds.Has(Hold::kQueued) || binding.retired_in_line == world.line;
  // Where any release may wait for a turn, one that waited need not have been home-bound.
  const bool takes_over_home_bound =
      binding.holds == kOnlyQueued && world.promises.release_time == Promises::ReleaseTime::kAtOnce;
  // What a method returns may have reached JS earlier, before it had a name.
  const Routine* origin = world.objects[name].origin;
  const bool may_be_old = origin != nullptr && origin == world.project_call;
  if (world.promises.release_thread == Promises::ReleaseThread::kAny || may_be_old) {
    binding.home_bound = Truth::kMaybe;
  } else if (place == runtime.home || takes_over_home_bound) {
    binding.home_bound = Truth::kYes;
  } else {
    binding.home_bound = may_take_over ? Truth::kMaybe : Truth::kNo;
  }
  const bool constructed =
      world.objects[name].cause == Cause::kConstruction && world.objects[name].Owners() == 0;
  if (!constructed) world.Touch(name, may_take_over ? Cause::kTakeOver : Cause::kFirstWrap);
  runtime.SetHolds(binding, kOnlyWrapped);
  binding.rooted = Truth::kMaybe;
  binding.retired_in_line = -1;
  binding.wrapper = runtime.Add(
      {.name = name, .serial = serial, .mirrored = world.Mirrors() && world.InScope(name)});
}

void Unmirror(RuntimeState& runtime, NodeId id) {
  Node& node = runtime.nodes[id];
  if (!node.mirrored) return;
  node.possible_links = {runtime.FactsOf(id).link};
  node.mirrored = false;
  node.unspecified = true;
}

void Disconnect(World& world, RuntimeState& runtime, NameId source) {
  for (Handler& handler : runtime.handlers) {
    if (handler.source == source) handler.connected = handler.certain = false;
  }
  if (world.promises.notice_time == Promises::ReleaseTime::kAtOnce) ForgetDisconnected(runtime);
}

Range RetainsOfData(const Object& buffer) {
  return {buffer.retains_data == Truth::kYes || buffer.alive,
          (buffer.retains_data != Truth::kNo) + buffer.alive + buffer.borrowings};
}

void Deallocate(World& world, NameId name) {
  LetProjectRun(world);
  // A block is the notification centre's, and so is a selector's observation of a dead subject.
  std::erase_if(world.observations, [name](const Observation& observation) {
    if (observation.way == ObserveWay::kBlock) return false;
    return observation.observer == name ||
           (observation.subject == name && observation.way != ObserveWay::kNotification);
  });
  Object& object = world.objects[name];
  for (const NameId owned : std::exchange(object.owned, {})) world.AddOwners(owned, 0, -1);
  for (const NameId buffer : object.buffers) world.objects[buffer].retains_data = Truth::kNo;
  for (auto& [id, runtime] : world.runtimes) {
    const auto found = runtime.bindings.find(name);
    if (found == runtime.bindings.end()) continue;
    LetGo(world, runtime, name);
    found->second.others.clear();
    Disconnect(world, runtime, name);
    if (found->second.state != kNoNode || found->second.may_have_state) ++runtime.states_to_sweep;
    if (found->second.state != kNoNode) {
      runtime.Count(Counter::kCanaryNativeDeaths);
    } else if (found->second.may_have_state) {
      runtime.Count(Counter::kCanaryNativeDeaths, Truth::kMaybe);
    }
  }
  if (object.has_hook && object.extended() && world.IsLive(object.maker) &&
      world.Has(Capability::kReleasedAccess)) {
    world.loans_due.insert(name);
  }
}

void BeginTurn(World& world, Place place) {
  if (place.thread == Thread::kMain) world.in_turn = true;
  LetProjectRun(world);
  for (auto& [id, runtime] : world.runtimes) {
    if (runtime.home != place) continue;
    if (runtime.phase == RuntimeState::Phase::kClosing) TearDown(world, runtime);
    Drain(world, runtime);
    std::erase_if(runtime.candidates, [&](const StateLossCandidate& candidate) {
      return !world.objects[candidate.name].alive;
    });
  }
}

void MayHaveTurned(World& world) {
  for (auto& [id, runtime] : world.runtimes) {
    if (runtime.is_worker()) continue;
    Drain(world, runtime, false);
    for (StateLossCandidate& candidate : runtime.candidates) {
      candidate.certain = false;
      runtime.Count(Counter::kStateLostConfirmed, Truth::kMaybe);
    }
  }
}

void EndTurn(World& world, Place place) {
  if (place.thread == Thread::kMain) {
    world.posted_blocks = 0;
    world.in_turn = false;
  }
  for (auto& [id, runtime] : world.runtimes) {
    if (runtime.home != place) continue;
    Drain(world, runtime);
    CatchUp(world, runtime);
    for (const StateLossCandidate& candidate : std::exchange(runtime.candidates, {})) {
      const bool certain = candidate.certain && world.objects[candidate.name].alive;
      runtime.Count(Counter::kStateLostConfirmed, certain ? Truth::kYes : Truth::kMaybe);
    }
    for (const auto& [name, binding] : runtime.bindings) {
      if (world.objects[name].retains_data != Truth::kNo && binding.value != kNoNode &&
          runtime.nodes[binding.value].exists == Truth::kNo) {
        LetGoOfData(world, name);
      }
    }
  }
}

void TearDown(World& world, RuntimeState& runtime) {
  if (runtime.phase == RuntimeState::Phase::kGone) return;
  LetProjectRun(world);
  world.ends_worker = world.ends_worker || runtime.is_worker();
  for (const auto& [name, binding] : runtime.bindings) {
    if (binding.holds != kOnlyNone) world.Touch(name, Cause::kTeardown);
    if (binding.value != kNoNode) LetGoOfData(world, name);
  }
  const bool is_task = runtime.phase == RuntimeState::Phase::kClosing;
  runtime = {.id = runtime.id, .home = runtime.home, .phase = RuntimeState::Phase::kGone};
  if (runtime.id != kFirstRuntime) return;
  std::set<RuntimeId> workers;
  for (const auto& [id, child] : world.runtimes) {
    if (child.is_worker() && child.live()) workers.insert(id);
  }
  for (const RuntimeId id : workers) TearDown(world, world.runtimes.at(id));
  // Other work of the turn may precede that task, and one worker's teardown another's termination.
  if (is_task || workers.size() > 1) world.lingering = workers;
}

}  // namespace bridgefuzz
