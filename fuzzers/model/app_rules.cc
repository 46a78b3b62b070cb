// The owners that apps have: promises, observers, delegates and the run loop.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

// No operation here needs more of Foundation's objects than this.
constexpr int kMostBriefWrappers = 3;

void Resolve(RuntimeState& runtime, NameId name, Place place) {
  for (const Continuation& waiting : runtime.continuations) {
    if (waiting.name != name) continue;
    const bool is_posted = waiting.home_bound && place != runtime.home;
    runtime.timers.push_back({.id = runtime.timers_posted++,
                              .name = name,
                              .node = waiting.node,
                              .clearable = false,
                              .place = is_posted ? runtime.home : place,
                              .due = is_posted ? Timer::Due::kInOrder : Timer::Due::kInThisLine});
  }
  std::erase_if(runtime.continuations,
                [name](const auto& waiting) { return waiting.name == name; });
}

void Observe(World& world, const Observation& added) {
  std::erase_if(world.observations, [&](const Observation& other) {
    return added.way == ObserveWay::kDelegate && other.way == added.way &&
           other.subject == added.subject;
  });
  world.observations.push_back(added);
}

// An object hears in the runtime of its class.
void ExpectHearing(World& world, NameId observer) {
  const Object& object = world.objects[observer];
  if (object.extended()) world.hearings_due.push_back({object.maker, observer});
}

void Notify(World& world, NameId subject) {
  for (const Observation& observation : world.observations) {
    if (observation.subject != subject) continue;
    if (observation.way == ObserveWay::kBlock) {
      world.hearings_due.push_back({observation.runtime, observation.observer, true});
    } else {
      ExpectHearing(world, observation.observer);
    }
  }
}

}  // namespace

void AllowForBriefWrappers(World& world, RuntimeState& runtime, int count) {
  runtime[Counter::kReleasedExplicitly].room += count;
  if (world.Roots()) runtime[Counter::kPromotions].room += count;
}

std::string WhyAppSkips(const World& world, const Frame& frame) {
  const Action& action = frame.action;
  const RuntimeState& runtime = world.runtimes.at(frame.runtime);
  const NameId x = action.arguments[0];
  const NameId y = action.arguments[1];
  const auto unless = [&](bool holds, NameId name, std::string_view reason) {
    return holds ? "" : fmt::format("{} {}", world.NameOf(name), reason);
  };
  if (action.opcode == Opcode::kResolve)
    return unless(std::ranges::count(runtime.continuations, x, &Continuation::name) > 0, x,
                  "waits for no promise");
  if (action.opcode == Opcode::kUnobserve)
    return unless(std::ranges::count(world.observations, x, &Observation::subject) > 0, x,
                  "has no observer");
  if (action.opcode == Opcode::kDefer && action.As<DeferWay>(1) == DeferWay::kDelayed)
    return frame.place.thread == Thread::kMain ? "" : "this thread runs no run loop";
  if (action.opcode != Opcode::kObserve || action.As<ObserveWay>(2) != ObserveWay::kKeyValue)
    return {};
  const auto is_same = [&](const Observation& other) {
    return other.way == ObserveWay::kKeyValue && other.subject == x && other.observer == y;
  };
  return unless(std::ranges::none_of(world.observations, is_same), y, "observes it already");
}

void ApplyAppEffects(World& world, const Frame& frame) {
  const Action& action = frame.action;
  RuntimeState& runtime = world.RuntimeOf(frame);
  const NameId x = action.arguments[0];
  switch (action.opcode) {
    case Opcode::kPromise:
      return runtime.continuations.push_back(
          {x, runtime.bindings[x].variable, frame.place == runtime.home});
    case Opcode::kResolve:
      return Resolve(runtime, x, frame.place);
    case Opcode::kObserve:
      AllowForBriefWrappers(world, runtime, kMostBriefWrappers);
      return Observe(world, {x, action.arguments[1], action.As<ObserveWay>(2), runtime.id,
                             runtime.bindings[action.arguments[1]].variable});
    case Opcode::kNotify:
      return Notify(world, x);
    case Opcode::kUnobserve:
      std::erase_if(world.observations,
                    [x](const auto& observation) { return observation.subject == x; });
      return;
    default:
      AllowForBriefWrappers(world, runtime, kMostBriefWrappers);
      world.deferred.insert(x);
      return world.AddOwners(x, 0, 1);
  }
}

void CheckHeard(World& world, RuntimeState& runtime, NameId observer) {
  AllowForBriefWrappers(world, runtime, 1);
  const auto due = std::ranges::find_if(world.hearings_due, [&](const Hearing& hearing) {
    return hearing.runtime == runtime.id && hearing.observer == observer;
  });
  if (due != world.hearings_due.end()) {
    world.hearings_due.erase(due);
    return;
  }
  world.Fail({Check::kResult, "observer not due",
              fmt::format("{} heard twice, or after it was removed", world.Describe(observer))});
}

void CheckFired(World& world, NameId target, Place place) {
  const auto due = world.deferred.find(target);
  if (due == world.deferred.end() || place.thread != Thread::kMain) {
    return world.Fail({Check::kResult, "deferred message not due",
                       fmt::format("{} got a deferred message twice, or off the main thread",
                                   world.Describe(target))});
  }
  ++world.progress;
  world.deferred.erase(due);
  world.AddOwners(target, 0, -1);
  NoteNewGarbage(world);
  ExpectHearing(world, target);
}

void CheckDeferredFired(World& world) {
  for (const NameId target : world.deferred) {
    world.Fail(
        {Check::kResult, "deferred message not sent",
         fmt::format("the message that was deferred for {} was not sent", world.NameOf(target))});
  }
}

void CheckDueInLine(World& world) {
  for (const Hearing& hearing : std::exchange(world.hearings_due, {})) {
    // A collection in the midst of the line may have taken the observer.
    const bool may_be_gone = !hearing.by_block && !world.objects[hearing.observer].alive;
    if (may_be_gone || !world.IsLive(hearing.runtime)) continue;
    world.Fail({Check::kResult, "observer did not hear",
                fmt::format("{} did not hear", world.NameOf(hearing.observer))});
  }
  for (const auto& [id, runtime] : world.runtimes) {
    const auto late = std::ranges::find(runtime.timers, Timer::Due::kInThisLine, &Timer::due);
    if (late == runtime.timers.end()) continue;
    world.Fail(
        {Check::kResult, "promise did not go on",
         fmt::format("the code that awaited with {} did not go on", world.NameOf(late->name))});
  }
}

}  // namespace bridgefuzz
