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

Prediction PredictionOf(const World& world, NameId name) {
  const Binding* binding = FindBinding(world, name, kFirstRuntime);
  Prediction predicted = {.name = world.NameOf(name),
                          .wrapper = WrapperOf(binding),
                          .count = world.objects[name].Owners()};
  if (binding == nullptr) return predicted;
  if (!binding->holds.Has(Hold::kNone)) {
    ++*predicted.count;
  } else if (binding->holds != kOnlyNone) {
    predicted.count.reset();
  }
  const RuntimeState& runtime = world.runtimes.at(kFirstRuntime);
  const Facts facts = CarriedFacts(runtime, *binding);
  predicted.value = facts.value;
  predicted.linked = facts.link != kNoNode;
  predicted.in_weak_map = facts.in_weak_map;
  predicted.in_weak_set = facts.in_weak_set;
  if (binding->weak_target != kNoNode) {
    const Node& target = runtime.nodes[binding->weak_target];
    predicted.weak_ref_holds =
        binding->weak_target == binding->state
            ? predicted.count > 0
            : target.exists == Truth::kYes && target.release == Node::Release::kNone;
  }
  for (const Registration& registration : runtime.registrations) {
    const Node& target = runtime.nodes[registration.target];
    if (target.name != name) continue;
    ++predicted.registrations;
    predicted.finalized_at_least += target.exists == Truth::kNo;
    predicted.finalized_at_most += target.exists != Truth::kYes;
  }
  return predicted;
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
