// The table of releasedObjectPolicy.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

using Status = Reply::Status;

constexpr auto kUseNames = std::to_array<std::string_view>(
    {"receiver", "receiver of toString", "argument", "collection element", "return value"});

// Indexed by Node::Release.
constexpr auto kReasons = std::to_array<std::string_view>(
    {"", "The native object was released when its wrapper was garbage collected",
     "The native object was released by __releaseNativeCounterpart",
     "The native object was deallocated"});

bool Throws(const World& world, Use use) {
  return use == Use::kReceiver ||
         (world.throws_on_released && (use == Use::kToString || use == Use::kArgument));
}

bool LooksUsable(Use use, NameId name, const Reply& reply) {
  if (reply.status != Status::kReturned) return false;
  return use == Use::kToString ? !reply.text.starts_with("[released ") : reply.object == name;
}

// What the table demands, if `reply` is not that.
std::string_view Unmet(const World& world, const Node& node, Use use, const Reply& reply) {
  if (Throws(world, use)) {
    if (reply.status != Status::kReferenceError) return "a ReferenceError";
    const std::string_view reason = kReasons[static_cast<size_t>(node.release)];
    return reply.text.starts_with(reason) ? std::string_view() : reason;
  }
  const bool returned = reply.status == Status::kReturned;
  if (use == Use::kToString) return returned ? "" : "[released ...]";
  if (use == Use::kElement) return returned && reply.object == kNSNull ? "" : "NSNull";
  return returned && reply.object == kNil ? "" : "nil";
}

}  // namespace

void CheckUsability(World& world, RuntimeState& runtime, NodeId node, bool usable) {
  const NameId name = runtime.nodes[node].name;
  const Binding& binding = runtime.bindings[name];
  const bool is_other = std::ranges::count(binding.others, node) > 0;
  if (is_other && usable) return;
  if (binding.wrapper != node && !is_other) {
    if (!usable) return;
    world.Fail({Check::kReleasedAccess, "released wrapper still works",
                fmt::format("the released wrapper of {} still works", world.NameOf(name)), name});
  } else if (usable) {
    Narrow(world, runtime, name, kOnlyWrapped);
  } else if (binding.holds != kOnlyWrapped && world.Resurrects()) {
    // Only a finalizer can retire a wrapper that scripts will reach again.
    Narrow(world, runtime, name, {Hold::kNone, Hold::kQueued});
  } else {
    world.Fail({Check::kReleasedAccess, "live wrapper does not work",
                fmt::format("the wrapper of {} does not stand for it", world.NameOf(name)), name,
                "a usable wrapper"});
  }
  world.Touch(name);
}

void CheckUse(World& world, RuntimeState& runtime, NodeId id, Use use, const Reply& reply) {
  Node& node = runtime.nodes[id];
  const bool usable = LooksUsable(use, node.name, reply);
  CheckUsability(world, runtime, id, usable);
  if (usable || world.failure) return;

  runtime.Count(Counter::kReleasedAccesses);
  if (use != Use::kToString && !Throws(world, use) && !std::exchange(node.reported, true)) {
    ++runtime.access_events_due;
  }
  const std::string_view demanded = Unmet(world, node, use, reply);
  if (demanded.empty()) return;
  const std::string_view role = kUseNames[static_cast<size_t>(use)];
  world.Fail(
      {Check::kReleasedAccess, fmt::format("released {} mishandled", role),
       fmt::format("as a released {}, {} gave {}", role, world.NameOf(node.name),
                   reply.status == Status::kReturned ? world.Describe(reply.object) : reply.text),
       std::nullopt, std::string(demanded)});
}

void CheckSecondRelease(World& world, RuntimeState& runtime, const Reply& reply) {
  // The message quotes the wrapper, which may count as a use of it.
  runtime.Count(Counter::kReleasedAccesses, Truth::kMaybe);
  constexpr std::string_view kRefusal = "is an object which is not a native wrapper.";
  if (reply.status != Status::kReturned && reply.text.ends_with(kRefusal)) return;
  world.Fail({Check::kReleasedAccess, "second release not refused",
              "releasing a released wrapper was not refused as the contract says", std::nullopt,
              fmt::format("... {}", kRefusal)});
}

void CheckAccessEvents(World& world) {
  for (auto& [id, runtime] : world.runtimes) {
    if (runtime.access_events_due < 0 && !runtime.captured.empty()) runtime.events_unsure = true;
    if (runtime.events_unsure) {
      runtime.access_events_due = 0;
    } else if (runtime.access_events_due > 0) {
      world.Fail(
          {Check::kReleasedAccess, "event missing", "no releasednativeaccess event was sent"});
    } else if (runtime.access_events_due < 0) {
      world.Fail(
          {Check::kReleasedAccess, "event not due", "a releasednativeaccess event was not due"});
    }
  }
}

}  // namespace bridgefuzz
