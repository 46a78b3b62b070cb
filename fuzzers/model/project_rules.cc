// What the model can know of a project's classes and scripts, whose code it has not seen.

#include <fmt/format.h>

#include <algorithm>

#include "fuzzers/case/catalog.h"
#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

using enum Opcode;

constexpr int kAnyNumber = 1 << 20;

bool IsMainThreadOnly(const Object& object) {
  return object.cls && TheCatalog().classes[*object.cls].main_thread_only;
}

// The receiver, or a script's first argument, and then the other objects that the line passes.
std::vector<NameId> Participants(const Action& action) {
  std::vector<NameId> names;
  if (action.opcode == kInvoke) names.push_back(action.arguments[0]);
  for (const Operand& operand : action.Operands()) {
    if (operand.is_named) names.push_back(operand.value);
  }
  return names;
}

bool AddsEdge(Opcode opcode) {
  return opcode == kOwn || opcode == kInsert || opcode == kLink || opcode == kWeakMapLink;
}

// The executor can break every cycle but one that runs through a project's code.
bool WouldCloseCycle(const World& world, NameId holder, NameId held, bool by_project) {
  std::set<NameId> reached = {held};
  for (std::vector<NameId> work = {held}; !work.empty();) {
    const Object& object = world.objects[work.back()];
    work.pop_back();
    by_project = by_project || object.keeps;
    for (const NameId next : object.ever_held) {
      if (reached.insert(next).second) work.push_back(next);
    }
  }
  return by_project && reached.contains(holder);
}

// These leave the object itself to the bridge, which must then release it on the right thread.
bool TouchesOnlyWrapper(Opcode opcode) {
  return std::ranges::count(std::array{kDrop, kReleaseCounterpart, kSet, kLink, kWeakMapSet,
                                       kWeakSetAdd, kWeakRef, kRegister},
                            opcode) > 0;
}

// A case must never be the one to let a main-thread-only object go on another thread.
std::string WhyNotOffMain(const World& world, const Frame& frame) {
  const Action& action = frame.action;
  const bool on_main = frame.place.thread == Thread::kMain;
  const auto arguments = action.spec().Arguments();
  std::vector<NameId> names = Participants(action);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].IsName()) names.push_back(action.arguments[i]);
    if (arguments[i].kind == ArgumentKind::kClass && !on_main &&
        TheCatalog().classes[action.arguments[i]].main_thread_only) {
      return "the class is main-thread-only";
    }
  }
  if (action.opcode == kScript)
    std::ranges::copy(EntrustedObjects(world), std::back_inserter(names));

  const bool may_die_anywhere = action.opcode == kOwn || action.opcode == kInsert;
  for (const NameId name : names) {
    if (!IsMainThreadOnly(world.objects[name])) continue;
    if (may_die_anywhere || (!on_main && !TouchesOnlyWrapper(action.opcode))) {
      return world.NameOf(name) + " is main-thread-only";
    }
  }
  return {};
}

std::string WhyNotCalled(const World& world, const Frame& frame) {
  const Action& action = frame.action;
  const RuntimeState& runtime = world.runtimes.at(frame.runtime);
  const std::vector<NameId> names = Participants(action);
  for (const NameId name : names) {
    const auto binding = runtime.bindings.find(name);
    if (binding == runtime.bindings.end() || binding->second.variable == kNoNode) {
      return world.NameOf(name) + " is not in its variable";
    }
    if (runtime.nodes[binding->second.variable].release != Node::Release::kNone) {
      return world.NameOf(name) + " is released";
    }
  }
  const Routine* routine = RoutineOf(world, action);
  if (routine == nullptr) return world.NameOf(names[0]) + " is of a class that does not list it";

  const bool keeps = routine->keeps != Keeping::kNo;
  for (size_t i = 0; i < routine->parameters.size(); ++i) {
    const Parameter& parameter = routine->parameters[i];
    const Operand& operand = action.operands[i];
    const Object* object = operand.is_named ? &world.objects[operand.value] : nullptr;
    if (!parameter.forms.Has(operand.form) ||
        (object != nullptr && parameter.instance_of && object->cls != parameter.instance_of)) {
      return fmt::format("argument {} is not of a kind that it takes", i + 1);
    }
    // A block only holds the wrapper. Naming the class says that its instances are welcome.
    if (object != nullptr && keeps && IsMainThreadOnly(*object) && operand.form != Form::kBlock &&
        !parameter.instance_of && !IsMainThreadOnly(world.objects[names[0]])) {
      return world.NameOf(operand.value) + " is main-thread-only";
    }
  }
  for (size_t i = 1; keeps && i < names.size(); ++i) {
    if (WouldCloseCycle(world, names[0], names[i], true)) return "it could close a retain cycle";
  }
  return {};
}

}  // namespace

const Routine* RoutineOf(const World& world, const Action& call) {
  if (call.opcode == kScript) return &TheCatalog().scripts[call.arguments[0]];
  const std::optional<int32_t> cls = world.objects[call.arguments[0]].cls;
  return cls ? TheCatalog().FindMethod(*cls, call.arguments[1]) : nullptr;
}

std::vector<NameId> EntrustedObjects(const World& world) {
  std::vector<NameId> names;
  for (NameId name = 0; world.has_project && std::cmp_less(name, world.objects.size()); ++name) {
    if (world.objects[name].entrusted && world.objects[name].alive) names.push_back(name);
  }
  return names;
}

std::string WhyProjectSkips(const World& world, const Frame& frame) {
  const Action& action = frame.action;
  if (std::string reason = WhyNotOffMain(world, frame); !reason.empty()) return reason;
  if (action.spec().area == Area::kProject && world.runtimes.at(frame.runtime).is_worker()) {
    return "not done in a worker";
  }
  if (action.opcode == kNewExtendedInstance &&
      !TheCatalog().classes[action.arguments[2]].extendable) {
    return "the class is not extendable";
  }
  if (AddsEdge(action.opcode) &&
      WouldCloseCycle(world, action.arguments[0], action.arguments[1], false)) {
    return "it could close a retain cycle";
  }
  return action.opcode == kInvoke || action.opcode == kScript ? WhyNotCalled(world, frame) : "";
}

void ApplyProjectEffects(World& world, const Frame& frame) {
  const Action& action = frame.action;
  if (AddsEdge(action.opcode))
    world.objects[action.arguments[0]].ever_held.insert(action.arguments[1]);
  if (action.opcode != kInvoke && action.opcode != kScript) return;

  RuntimeState& runtime = world.RuntimeOf(frame);
  const std::vector<NameId> names = Participants(action);
  world.project_call = RoutineOf(world, action);
  const bool keeps = world.project_call->keeps != Keeping::kNo;
  for (size_t i = 0; i < names.size(); ++i) {
    world.Touch(names[i], Cause::kUse);
    // A receiver may be retained by its own result, or by work that it has queued.
    if (i == 0 || keeps) world.objects[names[i]].entrusted = true;
    if (i == 0 || !keeps) continue;
    world.objects[names[0]].keeps = true;
    world.objects[names[0]].ever_held.insert(names[i]);
  }
  for (const Operand& operand : action.Operands()) {
    if (keeps && operand.is_named && (action.opcode == kScript || operand.form != Form::kObject)) {
      runtime.captured.push_back(runtime.bindings[operand.value].variable);
    }
  }
  LetProjectRun(world);
}

void LetProjectRun(World& world) {
  for (const NameId name : EntrustedObjects(world)) {
    world.objects[name].project_retains = {0, kAnyNumber};
    world.Touch(name);
  }
}

void CheckMainThreadOnly(World& world, NameId name, Place place) {
  const Object& object = world.objects[name];
  if (!IsMainThreadOnly(object) || place.thread == Thread::kMain) return;
  const std::string& cls = TheCatalog().classes[*object.cls].name;
  world.Fail({Check::kDeallocThread, fmt::format("main-thread-only {} died elsewhere", cls),
              fmt::format("{}, a main-thread-only {}, was deallocated on a background thread",
                          world.NameOf(name), cls),
              std::nullopt, "deallocated on main"});
  world.failed_object = name;
}

}  // namespace bridgefuzz
