#include "fuzzers/model/summary.h"

#include <algorithm>

namespace bridgefuzz {
namespace {

using Wrapper = ObjectStatus::Wrapper;

const Binding* FindBinding(const World& world, NameId name, RuntimeId id) {
  const auto runtime = world.runtimes.find(id);
  if (runtime == world.runtimes.end()) return nullptr;
  const auto found = runtime->second.bindings.find(name);
  return found == runtime->second.bindings.end() ? nullptr : &found->second;
}

Wrapper WrapperOf(const Binding* binding) {
  if (binding == nullptr) return Wrapper::kNone;
  if (binding->holds == kOnlyWrapped) {
    return binding->variable == binding->wrapper ? Wrapper::kHeld : Wrapper::kUnheld;
  }
  if (binding->holds == kOnlyQueued) return Wrapper::kQueued;
  if (binding->holds != kOnlyNone) return Wrapper::kUnknown;
  if (binding->variable == kNoNode) return Wrapper::kNone;
  return binding->variable == binding->value ? Wrapper::kHeld : Wrapper::kReleased;
}

Facts CarriedFacts(const RuntimeState& runtime, const Binding& binding) {
  const NodeId carrier = binding.wrapper != kNoNode ? binding.wrapper : binding.state;
  return carrier == kNoNode ? Facts{} : runtime.FactsOf(carrier);
}

}  // namespace

ObjectStatus StatusOf(const World& world, NameId name, RuntimeId runtime) {
  const Object& object = world.objects[name];
  Wrapper wrapper = WrapperOf(FindBinding(world, name, runtime));
  for (const auto& [id, other] : world.runtimes) {
    if (wrapper == Wrapper::kNone) wrapper = WrapperOf(FindBinding(world, name, id));
  }
  const bool is_native = IsNative(object.shape);
  return {.name = world.NameOf(name),
          .alive = object.alive || (!is_native && wrapper == Wrapper::kHeld),
          .count = is_native ? object.count : object.Owners(),
          .wrapper = wrapper};
}

bool HasLatitude(const World& world) {
  for (const auto& [id, runtime] : world.runtimes) {
    for (const auto& [name, binding] : runtime.bindings) {
      const NodeId weak = binding.weak_target;
      if (binding.holds.size() > 1 || world.objects[name].retains_data == Truth::kMaybe ||
          (binding.variable != kNoNode && runtime.nodes[binding.variable].unspecified) ||
          (weak != kNoNode && runtime.nodes[weak].release == Node::Release::kCollected &&
           runtime.nodes[weak].exists != Truth::kNo)) {
        return true;
      }
    }
    const bool finalizes_late = runtime.is_worker() && !runtime.registrations.empty();
    if (finalizes_late || std::ranges::count(runtime.nodes, Truth::kMaybe, &Node::exists) > 0) {
      return true;
    }
  }
  return false;
}

StateSummary Summarise(const World& world, NameId name, RuntimeId runtime) {
  using enum StateSummary::Keeping;
  const Object& object = world.objects[name];
  const Binding* binding = FindBinding(world, name, runtime);
  StateSummary state = {.shape = object.shape,
                        .keeping = !world.InScope(name) ? kNotAtAll
                                   : world.Roots()      ? kByRooting
                                   : world.Mirrors()    ? kByMirroring
                                                        : kByResurrection,
                        .alive = object.alive,
                        .owners = std::min(object.Owners(), 2),
                        .held_by_project = object.project_retains.low > 0,
                        .wrapper = WrapperOf(binding)};
  if (binding == nullptr) return state;
  const Facts facts = CarriedFacts(world.runtimes.at(runtime), *binding);
  state.home_bound = binding->wrapper != kNoNode && binding->home_bound == Truth::kYes;
  state.taken_over = object.cause == Cause::kTakeOver;
  state.has_facts = facts.HasProperties() || facts.HasEntries();
  return state;
}

}  // namespace bridgefuzz
