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

uint32_t AbstractState(const World& world, NameId name, RuntimeId runtime) {
  const Object& object = world.objects[name];
  const Binding* binding = FindBinding(world, name, runtime);
  uint32_t state = 0;
  const auto append = [&state](auto digit, size_t base) {
    state = static_cast<uint32_t>((state * base) + static_cast<size_t>(digit));
  };
  append(object.shape, kShapeNames.size());
  append(object.extended, 2);
  append(object.alive, 2);
  append(std::min(object.Owners(), 2), 3);
  append(WrapperOf(binding), ObjectStatus::kWrapperNames.size());
  if (binding == nullptr) return state;
  const NodeId carrier = binding->state != kNoNode ? binding->state : binding->wrapper;
  const Facts facts =
      carrier == kNoNode ? Facts{} : world.runtimes.at(runtime).nodes[carrier].facts;
  append(binding->wrapper != kNoNode && binding->home_bound == Truth::kYes, 2);
  append(object.cause == Cause::kTakeOver, 2);
  append(facts.HasProperties() || facts.HasEntries(), 2);
  return state;
}

}  // namespace bridgefuzz
