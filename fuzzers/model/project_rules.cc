// What the model can know of a project's classes and scripts, whose code it has not seen.

#include <fmt/format.h>

#include <algorithm>

#include "fuzzers/case/calls.h"
#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

using enum Opcode;

constexpr int kAnyNumber = 1 << 20;

bool IsMainThreadOnly(const Object& object) {
  return object.cls && TheCatalog().classes[*object.cls].main_thread_only;
}

// What is thought to hold the other objects of a call: its receiver, a script's first argument, or
// what it makes. A class method has none.
std::optional<NameId> KeeperOf(const Action& call) {
  if (call.opcode != kScript) return ReceiverOf(call) ? ReceiverOf(call) : ResultOf(call);
  const std::vector<NameId> names = Participants(call);
  return names.empty() ? std::nullopt : std::optional(names[0]);
}

std::vector<NameId> KeptBy(const Action& call, const Routine& routine) {
  std::vector<NameId> names;
  for (size_t i = 0; i < routine.parameters.size(); ++i) {
    const Operand& operand = call.operands[i];
    if (operand.is_named && routine.parameters[i].may_be_kept) names.push_back(operand.value);
  }
  if (call.opcode == kScript && !names.empty()) names.erase(names.begin());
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
  std::vector<NameId> names = IsCall(action) ? Participants(action) : std::vector<NameId>();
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
  if (routine == nullptr) return "the class does not list it";
  if (routine->result && TheCatalog().classes[*routine->result].main_thread_only &&
      frame.place.thread != Thread::kMain) {
    return "its result is main-thread-only";
  }

  const bool keeps = routine->keeps != Keeping::kNo;
  const std::optional<NameId> keeper = KeeperOf(action);
  std::optional<int32_t> keepers_class = ClassNamedBy(action);
  if (!keepers_class && keeper) keepers_class = world.objects[*keeper].cls;
  const bool kept_on_main = keepers_class && TheCatalog().classes[*keepers_class].main_thread_only;
  for (size_t i = 0; i < routine->parameters.size(); ++i) {
    const Parameter& parameter = routine->parameters[i];
    const Operand& operand = action.operands[i];
    const Object* object = operand.is_named ? &world.objects[operand.value] : nullptr;
    if (!parameter.Accepts(operand, object != nullptr ? object->cls : std::nullopt)) {
      return fmt::format("argument {} is not of a kind that it takes", i + 1);
    }
    // A block only holds the wrapper. Naming the class says that its instances are welcome.
    if (object != nullptr && keeps && IsMainThreadOnly(*object) && operand.form != Form::kBlock &&
        parameter.instance_of.empty() && !kept_on_main) {
      return world.NameOf(operand.value) + " is main-thread-only";
    }
  }
  if (!keeper || !keeps || routine->keeps == Keeping::kUnknown) return {};
  for (const NameId kept : KeptBy(action, *routine)) {
    if (WouldCloseCycle(world, *keeper, kept, true)) return "it could close a retain cycle";
  }
  return {};
}

void AddTie(World& world, Tie tie) {
  world.objects[tie.holder].ever_held.insert(tie.held);
  world.project.ties.push_back(tie);
}

void ApplyCall(World& world, const Frame& frame) {
  const Action& call = frame.action;
  const Routine& routine = *RoutineOf(world, call);
  ProjectState& project = world.project;
  world.project_call = &routine;
  const bool unknown = routine.keeps == Keeping::kUnknown;
  const std::optional<NameId> keeper = KeeperOf(call);
  project.may_use_globals |= unknown || (!keeper && routine.keeps != Keeping::kNo);
  if (const std::optional<NameId> result = ResultOf(call)) {
    world.objects[*result].origin = &routine;
    world.objects[*result].entrusted = true;
    if (call.opcode == kTake) AddTie(world, {*keeper, *result, true, true});
  }

  // Any call may lend its arguments to work that it starts.
  const bool keeps = routine.keeps != Keeping::kNo || project.holds_work;
  for (const NameId name : Participants(call)) {
    world.Touch(name, Cause::kUse);
    // A receiver may be retained by its own result, or by work that it has queued.
    if (keeps || name == keeper) world.objects[name].entrusted = true;
  }
  for (const NameId kept : KeptBy(call, routine)) {
    if (!keeper || routine.keeps == Keeping::kNo) break;
    world.objects[*keeper].keeps |= !unknown;
    AddTie(world, {*keeper, kept, unknown});
  }
  for (size_t i = 0; routine.is_declared && i < routine.parameters.size(); ++i) {
    const Operand& operand = call.operands[i];
    if (operand.is_named && kHoldingForms.Has(operand.form) &&
        !routine.parameters[i].instance_of.empty())
      world.objects[operand.value].in_typed_collection = true;
  }
  RuntimeState& runtime = world.RuntimeOf(frame);
  for (const Operand& operand : call.Operands()) {
    const bool in_script =
        call.opcode == kScript || operand.form == Form::kData || kHoldingForms.Has(operand.form);
    project.reaches_script |= in_script;
    project.class_keeps_values |=
        in_script && keeps && ClassNamedBy(call) && !routine.is_initializer;
    if (keeps && in_script && operand.is_named)
      runtime.captured.push_back(runtime.bindings[operand.value].variable);
  }
}

}  // namespace

const Routine* RoutineOf(const World& world, const Action& call) {
  const std::optional<NameId> receiver = ReceiverOf(call);
  return FindRoutine(call, receiver ? world.objects[*receiver].cls : std::nullopt);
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
  if (const std::optional<int32_t> cls = ClassNamedBy(action); cls && !IsCall(action)) {
    const ProjectClass& listed = TheCatalog().classes[*cls];
    if (!listed.has_plain_init) return "the class is not made with `init`";
    if (!Suits(action.opcode, listed)) return "the class is not extendable";
  }
  const bool releases = action.opcode == kReleaseCounterpart || action.opcode == kReleaseProxy;
  if (releases && world.objects[action.arguments[0]].in_typed_collection)
    return "the project would find NSNull in its place in a collection";
  if (AddsEdge(action.opcode) &&
      WouldCloseCycle(world, action.arguments[0], action.arguments[1], false)) {
    return "it could close a retain cycle";
  }
  return IsCall(action) ? WhyNotCalled(world, frame) : "";
}

std::string WhyCallsConflict(const World& world, std::span<const Frame> lines) {
  const auto is_thread_safe = [&world](NameId name) {
    const std::optional<int32_t> cls = world.objects[name].cls;
    return cls && TheCatalog().classes[*cls].thread_safe;
  };
  std::map<NameId, const Frame*> users;
  for (const Frame& line : lines) {
    if (line.action.opcode != kInvoke) return "a project's method races only others of its kind";
    if (!is_thread_safe(line.action.arguments[0]))
      return "the project does not say that the class is `threadSafe`";
    if (RoutineOf(world, line.action)->uses_structs) return "in a group, no method uses a struct";
    for (const NameId name : Participants(line.action)) {
      if (world.objects[name].extended()) return "a JS subclass would take JavaScript's lock";
      if (users.try_emplace(name, &line).first->second != &line && !is_thread_safe(name))
        return fmt::format("another line of the group uses {}", world.NameOf(name));
    }
  }
  // Each line was tested for cycles alone.
  const auto keeps = [&world](const Frame& line) {
    const Routine& routine = *RoutineOf(world, line.action);
    return (routine.keeps == Keeping::kYes || routine.keeps == Keeping::kUnretained) &&
           !KeptBy(line.action, routine).empty();
  };
  const auto first = std::ranges::find_if(lines, keeps);
  const bool has_second = std::ranges::any_of(lines, [&](const Frame& line) {
    return keeps(line) && line.action.arguments[0] != first->action.arguments[0];
  });
  return has_second ? "it could close a retain cycle" : "";
}

void ApplyProjectEffects(World& world, const Frame& frame) {
  const Action& action = frame.action;
  if (AddsEdge(action.opcode)) AddTie(world, {action.arguments[0], action.arguments[1]});
  if (action.spec().CreatesName() && world.objects[action.arguments[0]].extended())
    world.project.reaches_script = true;
  if (action.opcode == kValue) world.project.reaches_script = true;
  if (action.spec().area != Area::kProject) return;
  // An initializer may start work that holds the new object. Its count then tells, and entrusts it.
  if (action.spec().CreatesName())
    world.objects[action.arguments[0]].project_retains = {0, kAnyNumber};
  if (IsCall(action)) {
    ApplyCall(world, frame);
  } else if (const std::optional<int32_t> cls = ClassNamedBy(action)) {
    world.project.may_use_globals |= TheCatalog().classes[*cls].is_declared;
  }
  LetProjectRun(world);
}

void LetProjectRunFreely(World& world) {
  world.project.runs_freely = true;
  for (Object& object : world.objects) object.entrusted = IsNative(object.shape);
  LetProjectRun(world);
}

void LetProjectRun(World& world) {
  for (NameId name = 0; world.has_project && std::cmp_less(name, world.objects.size()); ++name) {
    Object& object = world.objects[name];
    if (!object.entrusted || object.died_on) continue;
    object.project_retains = {0, kAnyNumber};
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
