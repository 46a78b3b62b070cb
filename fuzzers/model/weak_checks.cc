#include <fmt/format.h>

#include <utility>

#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

// The three builtins and WeakRef share one way of keying, so a break in it has one signature.
constexpr std::string_view kEndedEarly = "weak entry ended before its key";
constexpr std::string_view kOutlasted = "weak entry outlasted its key";

void Fail(World& world, std::string_view rule, NameId name, std::string_view what,
          std::string_view expected = {}) {
  world.Fail({Check::kWeakCollection, rule, fmt::format("{} {}", world.NameOf(name), what),
              std::nullopt, std::string(expected)});
}

// A weak builtin has shown that the node is gone. Returns whether it could be.
bool AcceptDeath(World& world, RuntimeState& runtime, NodeId id) {
  Node& node = runtime.nodes[id];
  if (node.exists == Truth::kYes) return false;
  const Binding& binding = runtime.bindings[node.name];
  if (binding.wrapper == id) {
    if (binding.holds == kOnlyWrapped) return false;
    Narrow(world, runtime, node.name, {Hold::kNone, Hold::kQueued});
    world.Touch(node.name);
  }
  node.exists = Truth::kNo;
  return true;
}

}  // namespace

void CheckEntries(World& world, const RuntimeState& runtime, const Facts& facts,
                  const Sighting& sighting) {
  const auto check = [&](std::string_view collection, bool found, bool expected) {
    if (found == expected) return;
    Fail(world, found ? kOutlasted : kEndedEarly, sighting.name,
         fmt::format("is {} the {}", found ? "in" : "missing from", collection),
         expected ? "an entry" : "no entry");
  };
  check("WeakMap", sighting.in_weak_map, facts.in_weak_map);
  check("WeakSet", sighting.in_weak_set, facts.in_weak_set);
  const int link = facts.weak_link == kNoNode ? 0 : runtime.nodes[facts.weak_link].serial;
  if (sighting.weak_link != link) {
    Fail(world, "wrong weak value", sighting.name, "has a wrong value in the WeakMap");
  }
}

bool CheckDeref(World& world, RuntimeState& runtime, const Sighting& sighting) {
  const NameId name = sighting.name;
  const Binding& binding = runtime.bindings[name];
  const Node& target = runtime.nodes[binding.weak_target];
  const bool by_object = binding.weak_target == binding.state;
  if (sighting.serial != 0) {
    if (by_object ? world.objects[name].alive : target.exists != Truth::kNo) return true;
    Fail(world, kOutlasted, name, "is gone, but its WeakRef gave something", "undefined");
    return false;
  }
  // A WeakRef to a finalized wrapper may give it, but need not.
  const bool finalized =
      target.release == Node::Release::kCollected && binding.variable != binding.weak_target;
  const bool allowed = by_object ? !world.objects[name].alive || world.overlap.dying.contains(name)
                                 : AcceptDeath(world, runtime, binding.weak_target) || finalized;
  if (!allowed) Fail(world, kEndedEarly, name, "lives, but its WeakRef is empty", "a wrapper");
  return false;
}

void CheckFinalization(World& world, RuntimeState& runtime, int id) {
  Registration& registration = runtime.registrations.at(id);
  const NameId name = runtime.nodes[registration.target].name;
  if (std::exchange(registration.delivered, true)) {
    Fail(world, "finalized twice", name, "was finalized twice");
  } else if (registration.cancelled) {
    Fail(world, "finalized after unregistering", name, "was finalized after it was unregistered");
  } else if (!AcceptDeath(world, runtime, registration.target)) {
    Fail(world, kEndedEarly, name, "was finalized too early", "no callback yet");
  }
}

void CheckFinalizationsDelivered(World& world, const RuntimeState& runtime) {
  for (const Registration& registration : runtime.registrations) {
    const Node& target = runtime.nodes[registration.target];
    if (registration.delivered || registration.cancelled || target.exists != Truth::kNo) continue;
    Fail(world, kOutlasted, target.name, "is gone, but was not finalized", "a callback");
  }
}

}  // namespace bridgefuzz
