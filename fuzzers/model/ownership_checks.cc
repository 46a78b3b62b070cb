#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

using Verdict = World::Verdict;

// Calls `visit(runtime, binding)` for each runtime that knows the name.
template <typename Visitor>
void ForEachBinding(World& world, NameId name, Visitor visit) {
  for (auto& [id, runtime] : world.runtimes) {
    const auto found = runtime.bindings.find(name);
    if (found != runtime.bindings.end()) visit(runtime, found->second);
  }
}

bool HasCensus(const World& world) { return world.Has(Capability::kCensus); }

// A release that waits is made by the runtime's own thread, in a turn, only if that is promised.
bool MayHaveLetGo(const World& world, const Binding& binding) {
  return binding.holds.Has(Hold::kNone) ||
         (binding.holds.Has(Hold::kQueued) &&
          world.promises.release_thread == Promises::ReleaseThread::kAny);
}

bool Exists(const RuntimeState& runtime, NodeId node) {
  return node != kNoNode && runtime.nodes[node].exists == Truth::kYes;
}

// Without a census, a retain that goes in a collection or a turn is taken for an unheld wrapper's.
bool SeemsCollected(const World& world, const Binding& binding) {
  return !HasCensus(world) && world.waited && binding.holds == kOnlyWrapped &&
         binding.variable != binding.wrapper;
}

Verdict ReleasedOffThread(const World& world, NameId name, Place place) {
  return {Check::kDeallocThread, "home-bound, but released off its thread",
          fmt::format("{} was released on {}, but first reached JS on main", world.NameOf(name),
                      ThreadName(place.thread)),
          name, "queued for main"};
}

Verdict QueuedNeedlessly(const World& world, NameId name) {
  const bool explicitly = world.objects[name].cause == Cause::kExplicitRelease;
  return {Check::kDeallocThread,
          explicitly ? "queued, but due on the spot / explicit release"
                     : "queued, but due on the spot / collection",
          fmt::format("the release of {} was queued, but was due on {}", world.NameOf(name),
                      ThreadName(world.place.thread)),
          std::nullopt, fmt::format("released on {}", ThreadName(world.place.thread))};
}

Verdict WrapperKept(const World& world, NameId name) {
  return {Check::kLeak, "wrapper kept although nothing holds it",
          fmt::format("the wrapper of {} was kept although nothing holds it", world.NameOf(name)),
          name, "retired"};
}

void BlameProject(World& world, NameId name, bool too_low, Range retains) {
  const Object& object = world.objects[name];
  const std::string& call = world.project_call->title;
  const int expected = object.Owners() + (too_low ? retains.low : retains.high);
  world.Fail({Check::kRetainCount,
              fmt::format("{} {}", world.project_call->name, too_low ? "over-releases" : "retains"),
              too_low
                  ? fmt::format("`{}` released {}, which it did not own", call, world.NameOf(name))
                  : fmt::format("`{}` retained {}, but is declared not to keep its arguments", call,
                                world.NameOf(name)),
              std::nullopt, fmt::format("count {}", expected)});
  world.failed_object = name;
}

// A wrong count is a symptom. What the runtime says that it holds tells which rule it broke.
void ExplainCount(World& world, Inspector& inspector, NameId name, Range retains) {
  const Object& object = world.objects[name];
  const bool too_low = object.count < object.Owners() + retains.low;
  if (world.project_call != nullptr) return BlameProject(world, name, too_low, retains);
  ForEachBinding(world, name, [&](const RuntimeState& runtime, const Binding& binding) {
    if (too_low && SeemsCollected(world, binding)) world.Fail(WrapperLost(world, name));
    if (!HasCensus(world) || !runtime.inspectable()) return;
    const RuntimeHoldings holdings = inspector.Holdings(runtime.id);
    const Range wrappers = runtime.wrappers;
    const bool just_retired = binding.retired_in_line == world.line;
    if (too_low) {
      if (binding.holds.Has(Hold::kQueued) && just_retired) {
        world.Fail(ReleasedOffThread(world, name, world.place));
      } else if (binding.holds == kOnlyWrapped && holdings.wrappers < wrappers.low) {
        world.Fail(WrapperLost(world, name));
      }
    } else if (just_retired && holdings.wrappers > wrappers.high && !runtime.has_strangers) {
      world.Fail(WrapperKept(world, name));
    } else if (just_retired && holdings.pending_releases > runtime.queued.low) {
      world.Fail(QueuedNeedlessly(world, name));
    }
  });
  const int expected = object.Owners() + (too_low ? retains.low : retains.high);
  const bool left_over =
      !too_low && (object.cause == Cause::kDrain || object.cause == Cause::kTeardown);
  world.Fail(
      {left_over ? Check::kLeak : Check::kRetainCount, too_low ? "count too low" : "count too high",
       fmt::format("{} has count {}, but {} native and {} bridge references", world.NameOf(name),
                   object.count, object.Owners(), expected - object.Owners()),
       name, fmt::format("count {}", expected)});
}

// A count cannot tell a project's retains from the bridge's. So one that the project has released
// too often would pass for one that the bridge has let go of, unless the bridge is asked.
void AskWhetherBridgeRetains(World& world, Inspector& inspector, NameId name) {
  Range runtimes;
  ForEachBinding(world, name, [&](const RuntimeState& /*runtime*/, const Binding& binding) {
    runtimes.Add(!MayHaveLetGo(world, binding), binding.holds != kOnlyNone);
  });
  if (runtimes.low == runtimes.high || inspector.RuntimesRetaining(name) != runtimes.high) return;
  ForEachBinding(world, name, [&](RuntimeState& runtime, const Binding& binding) {
    if (binding.holds != kOnlyNone) Narrow(world, runtime, name, {Hold::kWrapped, Hold::kQueued});
  });
}

void CheckCount(World& world, Inspector& inspector, NameId name) {
  Object& object = world.objects[name];
  if (object.entrusted) AskWhetherBridgeRetains(world, inspector, name);
  Range retains;
  ForEachBinding(world, name, [&](const RuntimeState& runtime, const Binding& binding) {
    const int each = world.promises.retains_per_wrapper;
    retains.Add(!MayHaveLetGo(world, binding), binding.holds != kOnlyNone, each);
    for (const NodeId other : binding.others) retains.Add(Exists(runtime, other), true, each);
  });
  for (const NameId buffer : object.buffers) {
    const Range of_buffer = RetainsOfData(world.objects[buffer]);
    retains = {retains.low + of_buffer.low, retains.high + of_buffer.high};
  }
  // Foundation does not say how often it retains a target: an invocation and its operation both
  // may.
  retains.Add(false, true, static_cast<int>(world.deferred.count(name)));
  const Range of_bridge = retains;
  Range& of_project = object.project_retains;
  retains = {retains.low + of_project.low, retains.high + of_project.high};

  object.count = inspector.RetainCount(name);
  const int found = object.count - object.Owners();
  if (found < retains.low || found > retains.high) {
    return ExplainCount(world, inspector, name, retains);
  }
  // Whatever later lines did with it would fail in a way of its own. Inside a group, which only the
  // built-in bridge has, another thread may be on its way to the -dealloc.
  if (object.count == 0 && !world.Has(Capability::kSchedulePoints)) {
    return world.Fail({Check::kLeak, "outlived its last release",
                       fmt::format("{} has count 0, but was not deallocated", world.NameOf(name)),
                       name, "deallocated"});
  }
  of_project = {std::max(of_project.low, found - of_bridge.high),
                std::min(of_project.high, found - of_bridge.low)};
  object.entrusted |= of_project.high > 0;
  ForEachBinding(world, name, [&](RuntimeState& runtime, const Binding& binding) {
    if (!MayHaveLetGo(world, binding) || binding.holds == kOnlyNone) return;
    if (found == retains.low) LetGo(world, runtime, name);
    if (found == retains.high) Narrow(world, runtime, name, {Hold::kWrapped, Hold::kQueued});
  });
}

// A census does not say which object is amiss, so this picks the likeliest.
template <typename Predicate>
std::optional<NameId> Likeliest(const RuntimeState& runtime, Predicate matches) {
  const auto found = std::ranges::find_if(runtime.bindings,
                                          [&](const auto& entry) { return matches(entry.second); });
  return found == runtime.bindings.end() ? std::nullopt : std::optional(found->first);
}

// A wrapper and a queued release each stand for one retain, so no count tells them apart.
void CheckHoldings(World& world, const RuntimeState& runtime, const RuntimeHoldings& holdings) {
  const auto check = [&](std::string_view what, int found, Range range) {
    if (found >= range.low && (found <= range.high || runtime.has_strangers)) return;
    world.Fail({found < range.low ? Check::kStats : Check::kLeak, what,
                found < 0 ? DescribeDeficit(what, found)
                          : fmt::format("the runtime counts {} {}", found, what),
                std::nullopt, fmt::format("{}", found < range.low ? range.low : range.high)});
  };
  const Range wrappers = runtime.wrappers;
  // Where a wrapper could have survived, its queued release has passed for it so far.
  if (holdings.wrappers < wrappers.low && holdings.pending_releases > runtime.queued.high) {
    const auto queued = Likeliest(runtime, [&](const Binding& binding) {
      return binding.retired_in_line == world.line && binding.home_bound == Truth::kNo;
    });
    if (queued) world.Fail(QueuedNeedlessly(world, *queued));
  }
  if (holdings.wrappers < wrappers.low) {
    const auto unheld = Likeliest(runtime, [](const Binding& binding) {
      return binding.holds == kOnlyWrapped && binding.variable != binding.wrapper;
    });
    if (unheld) world.Fail(WrapperLost(world, *unheld));
  } else if (holdings.wrappers > wrappers.high && !runtime.has_strangers) {
    const auto retired = Likeliest(
        runtime, [&](const Binding& binding) { return binding.retired_in_line == world.line; });
    if (retired) world.Fail(WrapperKept(world, *retired));
  }
  check("wrappers", holdings.wrappers, wrappers);
  check("pending releases", holdings.pending_releases, runtime.queued);
  check("canary states", holdings.unswept_states, {0, runtime.states_to_sweep});
}

void CheckValues(World& world, const ProcessHoldings& holdings) {
  int borrowings = 0;
  for (const Object& object : world.objects) borrowings += object.borrowings;
  const auto check = [&](std::string_view what, int found, int owned) {
    if (found < owned ? holdings.has_leftovers : found <= owned + borrowings || world.has_strangers)
      return;
    world.Fail({found < owned ? Check::kEarlyDealloc : Check::kLeak, what,
                found < 0
                    ? DescribeDeficit(what, found)
                    : fmt::format("there are {} {}, but native code owns {}", found, what, owned)});
  };
  const auto observing =
      std::ranges::count(world.observations, ObserveWay::kBlock, &Observation::way);
  check("blocks made from functions", holdings.blocks,
        world.live_functions + world.posted_blocks + static_cast<int>(observing));
  check("adapters", holdings.adapters, world.live_adapters);
}

}  // namespace

Verdict WrapperLost(const World& world, NameId name) {
  return {Check::kState,
          "wrapper retired while it had to survive",
          fmt::format("the wrapper of {} was retired while it had to survive", world.NameOf(name)),
          name,
          "the same wrapper, with its properties",
          false};
}

std::string DescribeDeficit(std::string_view what, int found) {
  return fmt::format("the bridge has let go of more {} than it made, by {}", what, -int64_t{found});
}

void CheckDealloc(World& world, const NativeCall& dealloc, Place place) {
  const NameId name = dealloc.name;
  const Object& object = world.objects[name];
  const bool collected = !world.frames.empty() && world.frames.back().collected;
  const auto fail = [&](std::string_view rule, std::string_view owner) {
    if (world.project_call != nullptr && !world.failure) {
      BlameProject(world, name, true, {object.Owners() == 0 ? 1 : 0});
      world.failure->check = Check::kEarlyDealloc;
    }
    world.Fail({Check::kEarlyDealloc, rule,
                fmt::format("{} was deallocated while {} owned it", world.NameOf(name), owner),
                name, "alive", !collected});
  };
  if (object.Owners() > 0) fail("died with a native owner", "native code");
  ForEachBinding(world, name, [&](const RuntimeState& runtime, const Binding& binding) {
    for (const NodeId other : binding.others) {
      if (Exists(runtime, other)) fail("died with a wrapper", "a wrapper");
    }
    if (MayHaveLetGo(world, binding)) return;
    // A loop that is running also makes the releases that another thread queues meanwhile.
    const bool loop_runs = world.in_turn || runtime.is_worker();
    if (binding.holds.Has(Hold::kQueued) && place == runtime.home && loop_runs) return;
    if (SeemsCollected(world, binding)) world.Fail(WrapperLost(world, name));
    if (binding.holds.Has(Hold::kQueued) && place != runtime.home) {
      world.Fail(ReleasedOffThread(world, name, place));
    }
    fail("died with a wrapper", binding.wrapper == kNoNode ? "a queued release" : "its wrapper");
  });
  for (const NameId buffer : object.buffers) {
    if (RetainsOfData(world.objects[buffer]).low > 0) fail("died with a buffer", "a buffer");
  }
  if (dealloc.is_retained_by_bridge) fail("died with a wrapper", "the bridge");
  CheckMainThreadOnly(world, name, place);
}

void CheckCounts(World& world, Inspector& inspector) {
  for (const NameId name : world.touched) {
    const Object& object = world.objects[name];
    if (object.alive && IsNative(object.shape)) CheckCount(world, inspector, name);
  }
}

void CheckCensus(World& world, Inspector& inspector) {
  if (!HasCensus(world)) return;
  for (const auto& [id, runtime] : world.runtimes) {
    if (runtime.inspectable()) CheckHoldings(world, runtime, inspector.Holdings(id));
  }
  CheckValues(world, inspector.Holdings());
}

}  // namespace bridgefuzz
