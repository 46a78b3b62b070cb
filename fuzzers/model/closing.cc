#include "fuzzers/model/closing.h"

#include <algorithm>
#include <utility>

namespace bridgefuzz {
namespace {

Operation OnMain(Opcode opcode, NameId x = 0, NameId y = 0) { return {Action{opcode, {x, y}}}; }

}  // namespace

std::vector<Operation> LastLook(const World& world) {
  std::vector<Operation> lines;
  const RuntimeState& first = world.runtimes.at(kFirstRuntime);
  for (const auto& [name, binding] : first.bindings) {
    const NodeId carrier = binding.state != kNoNode ? binding.state : binding.wrapper;
    if (carrier == kNoNode || !world.objects[name].alive) continue;
    const Facts& facts = first.nodes[carrier].facts;
    const bool held = binding.variable != kNoNode && binding.variable == binding.wrapper;
    if (!held && (facts.HasProperties() || facts.HasEntries())) {
      lines.push_back(OnMain(Opcode::kWrap, name));
    }
  }
  if (world.project.holds_work) lines.push_back(OnMain(Opcode::kRunWork));
  // A project's code may have left work on the main queue.
  bool needs_turn = world.has_project || !world.deferred.empty();
  for (const auto& [id, runtime] : world.runtimes) {
    if (id != kFirstRuntime && runtime.live()) lines.push_back(OnMain(Opcode::kTeardown, id));
    needs_turn = needs_turn || id != kFirstRuntime || !runtime.live() || !runtime.timers.empty();
  }
  // Only that waits for the workers which have no name.
  if (world.spawned > 0 && first.live()) lines.push_back(OnMain(Opcode::kTeardownFirst));
  if (needs_turn) lines.push_back(OnMain(Opcode::kTurn));
  return lines;
}

std::vector<Operation> LettingGo(const World& world) {
  std::vector<Operation> lines;
  for (const auto& [name, binding] : world.runtimes.at(kFirstRuntime).bindings) {
    if (binding.variable != kNoNode) lines.push_back(OnMain(Opcode::kDrop, name));
    if (binding.alias != kNoNode) lines.push_back(OnMain(Opcode::kUnalias, name));
    if (binding.borrowed) lines.push_back(OnMain(Opcode::kGiveBack, name));
  }
  for (const Continuation& waiting : world.runtimes.at(kFirstRuntime).continuations)
    lines.push_back(OnMain(Opcode::kResolve, waiting.name));
  for (const Observation& observation : world.observations) {
    if (observation.way == ObserveWay::kBlock)
      lines.push_back(OnMain(Opcode::kUnobserve, observation.subject));
  }
  for (NameId name = 0; std::cmp_less(name, world.objects.size()); ++name) {
    lines.insert(lines.end(), world.objects[name].direct_owners, OnMain(Opcode::kRelease, name));
  }
  return lines;
}

std::vector<Operation> CycleBreaking(const World& world) {
  std::vector<Operation> lines;
  const RuntimeState& first = world.runtimes.at(kFirstRuntime);
  for (const auto& [name, binding] : first.bindings) {
    const Object& object = world.objects[name];
    // A buffer retains its data, and no line can take that retain away.
    const bool is_rooted_by_buffer = world.Roots() && !object.buffers.empty();
    const NodeId carrier = is_rooted_by_buffer ? binding.wrapper : binding.state;
    if (carrier == kNoNode || !object.alive) continue;
    const Facts& facts = first.nodes[carrier].facts;
    if (facts.link == kNoNode && facts.weak_link == kNoNode) continue;
    for (const Opcode opcode : {Opcode::kWrap, Opcode::kUnlink, Opcode::kWeakMapDelete}) {
      lines.push_back(OnMain(opcode, name));
    }
  }
  for (NameId name = 0; std::cmp_less(name, world.objects.size()); ++name) {
    for (const NameId owned : world.objects[name].owned) {
      lines.push_back(OnMain(Opcode::kDisown, name, owned));
    }
  }
  for (const Handler& handler : first.handlers) {
    if (handler.connected) lines.push_back(OnMain(Opcode::kUnlisten, handler.source));
  }
  // Foundation owns its singletons for good, which roots their wrappers until teardown.
  if (world.Roots() && world.promises.scope == Promises::Scope::kAll &&
      world.Has(Capability::kRuntimes) && first.has_strangers &&
      std::ranges::none_of(world.objects, &Object::alive)) {
    lines.push_back(OnMain(Opcode::kTeardownFirst));
  }
  return lines;
}

}  // namespace bridgefuzz
