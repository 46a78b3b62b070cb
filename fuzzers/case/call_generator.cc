// How a LineGenerator writes calls of a project's methods and scripts.

#include <algorithm>
#include <iterator>

#include "fuzzers/case/calls.h"
#include "fuzzers/case/line_generator.h"

namespace bridgefuzz {
namespace {

// One way to get an instance: a line about `cls`, which is that of the receiver for `take`.
struct Origination {
  Opcode opcode;
  int32_t cls;
  const Routine* routine = nullptr;
};

std::vector<Origination> WaysToGet(int32_t wanted) {
  using enum Opcode;
  const std::vector<ProjectClass>& classes = TheCatalog().classes;
  std::vector<Origination> ways;
  for (const Opcode opcode : {kNewInstance, kNewExtendedInstance}) {
    if (Suits(opcode, classes[wanted])) ways.push_back({opcode, wanted});
  }
  for (const Routine& maker : classes[wanted].makers) ways.push_back({kMake, wanted, &maker});
  for (int32_t cls = 0; cls < std::ssize(classes); ++cls) {
    for (const Routine& method : classes[cls].methods) {
      if (method.result == wanted && cls != wanted) ways.push_back({kTake, cls, &method});
    }
  }
  return ways;
}

}  // namespace

bool LineGenerator::DrawClass(Action& action) {
  const std::optional<size_t> position = PositionOf(ArgumentKind::kClass, action);
  if (!position) return true;
  std::vector<int32_t> suited;
  const std::vector<ProjectClass>& classes = TheCatalog().classes;
  for (int32_t cls = 0; cls < std::ssize(classes); ++cls) {
    if (Suits(action.opcode, classes[cls])) suited.push_back(cls);
  }
  if (suited.empty()) return false;
  action.arguments[*position] = random_.Pick(suited);
  return true;
}

bool LineGenerator::DrawCall(Action& action) {
  const Catalog& catalog = TheCatalog();
  if (action.opcode == Opcode::kScript)
    return DrawOperands(catalog.scripts[action.arguments[0]], action);

  std::optional<int32_t> cls = ClassNamedBy(action);
  if (const std::optional<NameId> receiver = ReceiverOf(action)) {
    if (sketch_.Exists(*receiver)) cls = sketch_.ClassOf(*receiver);
  }
  if (!cls) return false;
  const std::vector<const Routine*> routines = RoutinesFor(action.opcode, catalog.classes[*cls]);
  return !routines.empty() && DrawOperands(*random_.Pick(routines), action);
}

bool LineGenerator::DrawOperands(const Routine& routine, Action& call) {
  if (const std::optional<size_t> position = PositionOf(ArgumentKind::kSelector, call))
    call.arguments[*position] = TheCatalog().IndexOf(routine);
  call.operands = {};
  for (size_t i = 0; i < routine.parameters.size(); ++i) {
    const std::optional<Operand> operand = DrawOperand(routine.parameters[i]);
    if (!operand) return false;
    call.operands[i] = *operand;
  }
  return true;
}

std::vector<NameId> LineGenerator::HeldObjectsFor(const Parameter& parameter) const {
  std::vector<NameId> held;
  for (NameId id = 0; parameter.holds_objects && id < std::ssize(case_.names); ++id) {
    if (kObjectKinds.Has(case_.names[id].kind) && sketch_.Satisfies(id, Need::kHeld) &&
        (parameter.instance_of.empty() ||
         std::ranges::count(parameter.instance_of, sketch_.ClassOf(id)) > 0)) {
      held.push_back(id);
    }
  }
  return held;
}

std::optional<Operand> LineGenerator::DrawOperand(const Parameter& parameter) {
  std::vector<NameId> held = HeldObjectsFor(parameter);
  if (!parameter.instance_of.empty() && (held.empty() || random_.OneIn(6))) {
    if (const std::optional<NameId> made = Provide(random_.Pick(parameter.instance_of)))
      held = {*made};
  }
  std::vector<Form> forms;
  for (size_t i = 0; i < kFormNames.size(); ++i) {
    const auto form = static_cast<Form>(i);
    // The case's own objects are what the ledger can judge.
    const size_t objects = held.empty() ? 0 : 12;
    const size_t weight = form == Form::kObject ? objects : (form == Form::kNil ? 1 : 2);
    if (parameter.forms.Has(form)) forms.insert(forms.end(), weight, form);
  }
  if (forms.empty()) return std::nullopt;

  const Form form = random_.Pick(forms);
  if (form == Form::kObject || (kHoldingForms.Has(form) && !held.empty() && random_.OneIn(2))) {
    return Operand{form, true, random_.Pick(held)};
  }
  if (!kNumberedForms.Has(form)) return Operand{form};
  if (form == Form::kNumber && !parameter.numbers.empty())
    return Operand{form, false, random_.Pick(parameter.numbers)};
  // Few values, so that keys and indices meet again.
  const size_t few = parameter.strings.empty() ? 3 : parameter.strings.size();
  return Operand{form, false, static_cast<int32_t>(random_.Below(random_.OneIn(8) ? 100 : few))};
}

std::optional<NameId> LineGenerator::Provide(int32_t cls) {
  if (instances_to_spare_ == 0) return std::nullopt;
  --instances_to_spare_;
  const std::vector<Origination> ways = WaysToGet(cls);
  if (ways.empty()) return std::nullopt;
  const Origination& way = random_.Pick(ways);
  Action action = {way.opcode};
  if (const std::optional<size_t> position = PositionOf(ArgumentKind::kClass, action)) {
    action.arguments[*position] = way.cls;
  } else if (const auto receiver = DrawOperand({{Form::kObject}, {way.cls}})) {
    action.arguments[1] = receiver->value;
  } else {
    return std::nullopt;
  }
  if (way.routine != nullptr && !DrawOperands(*way.routine, action)) return std::nullopt;
  action.arguments[0] = DrawArgument(action.spec().arguments[0]).value_or(0);
  Put({action});
  return action.arguments[0];
}

const Routine* LineGenerator::RoutineOf(const Action& call) const {
  const std::optional<NameId> receiver = ReceiverOf(call);
  return FindRoutine(call, receiver ? sketch_.ClassOf(*receiver) : std::nullopt);
}

void LineGenerator::PutCall(const Operation& call) {
  if (PutInGroup(call)) return;
  const std::vector<NameId> names = Participants(call);
  if (names.empty() || !random_.OneIn(6)) {
    Put(call);
    if (!random_.OneIn(3)) HandOver(call);
    return;
  }
  // Background work outlasts the script that asked for it, and may find itself the last owner.
  Put({Action{Opcode::kHoldWork}});
  Put(call);
  LetGoOf(random_.Pick(names));
  Put({Action{Opcode::kRunWork}});
}

bool LineGenerator::PutInGroup(Operation call) {
  if (call.opcode != Opcode::kInvoke) return false;
  const NameId receiver = call.arguments[0];
  const std::optional<int32_t> cls = sketch_.ClassOf(receiver);
  if (!cls || !TheCatalog().classes[*cls].thread_safe || !random_.OneIn(3)) return false;
  call.group = case_.schedules.size();
  case_.schedules.emplace_back();
  size_t thread = random_.Below(2);
  do {
    call.thread = static_cast<Thread>(thread++);
    call.runtime.reset();
    Put(call);
  } while (thread <= 2 && DrawCall(call));
  return true;
}

void LineGenerator::LetGoOf(NameId name) {
  const bool collects = random_.OneIn(2);
  if (!collects) Put({Action{Opcode::kReleaseCounterpart, {name}}});
  Put({Action{Opcode::kDrop, {name}}});
  if (collects) Put({Action{Opcode::kGc}});
}

// A mistake in a project's ownership seldom shows while a wrapper holds the object too. So this
// lets go of an argument that the call may have kept, and goes on calling its keeper.
void LineGenerator::HandOver(const Action& call) {
  std::vector<NameId> names = Participants(call);
  const std::optional<NameId> result = ResultOf(call);
  if (result) names.insert(names.begin(), *result);
  const Routine* routine = RoutineOf(call);
  if (routine == nullptr || routine->keeps == Keeping::kNo || names.size() < 2) return;
  // Where every method may keep its arguments, a case would soon have no objects left.
  if (routine->keeps == Keeping::kUnknown && random_.OneIn(2)) return;

  LetGoOf(names[1 + random_.Below(names.size() - 1)]);
  do {
    const auto next =
        DrawOperation({.opcode = Opcode::kInvoke, .subject = names[0], .evenly = true});
    if (next) Put(*next);
  } while (random_.OneIn(2));
}

}  // namespace bridgefuzz
