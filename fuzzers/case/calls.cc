#include "fuzzers/case/calls.h"

#include <algorithm>

namespace bridgefuzz {
namespace {

std::optional<int32_t> ArgumentOf(ArgumentKind kind, const Action& action) {
  const std::optional<size_t> position = PositionOf(kind, action);
  return position ? std::optional(action.arguments[*position]) : std::nullopt;
}

}  // namespace

bool IsCall(const Action& action) {
  return action.spec().area == Area::kProject && PositionOf(ArgumentKind::kOperands, action);
}

std::optional<size_t> PositionOf(ArgumentKind kind, const Action& action) {
  const auto& arguments = action.spec().arguments;
  const auto* const found = std::ranges::find(arguments, kind, &ArgumentSpec::kind);
  return found == arguments.end() ? std::nullopt : std::optional(found - arguments.begin());
}

std::optional<NameId> ReceiverOf(const Action& call) {
  return ArgumentOf(ArgumentKind::kName, call);
}

std::optional<NameId> ResultOf(const Action& call) {
  return ArgumentOf(ArgumentKind::kNewName, call);
}

std::optional<int32_t> ClassNamedBy(const Action& action) {
  return ArgumentOf(ArgumentKind::kClass, action);
}

std::vector<NameId> Participants(const Action& call) {
  std::vector<NameId> names;
  if (const std::optional<NameId> receiver = ReceiverOf(call)) names.push_back(*receiver);
  for (const Operand& operand : call.Operands()) {
    if (operand.is_named) names.push_back(operand.value);
  }
  return names;
}

std::vector<const Routine*> RoutinesFor(Opcode opcode, const ProjectClass& cls) {
  using enum Opcode;
  const bool makes = opcode == kMake || opcode == kMakeExtended;
  const std::vector<Routine>& others = opcode == kInvokeClass ? cls.class_methods : cls.methods;
  std::vector<const Routine*> routines;
  for (const Routine& routine : makes ? cls.makers : others) {
    // A factory need not make an instance of the class that it is sent to.
    if (opcode == kMakeExtended && !(routine.is_initializer && cls.extendable)) continue;
    if (opcode != kTake || routine.result) routines.push_back(&routine);
  }
  return routines;
}

bool Suits(Opcode opcode, const ProjectClass& cls) {
  if (IsCall({opcode})) return !RoutinesFor(opcode, cls).empty();
  return cls.has_plain_init && (cls.extendable || opcode != Opcode::kNewExtendedInstance);
}

const Routine* FindRoutine(const Action& call, std::optional<int32_t> class_of_receiver) {
  const Catalog& catalog = TheCatalog();
  if (call.opcode == Opcode::kScript) return &catalog.scripts[call.arguments[0]];
  const std::optional<int32_t> cls = ReceiverOf(call) ? class_of_receiver : ClassNamedBy(call);
  const std::optional<int32_t> selector = ArgumentOf(ArgumentKind::kSelector, call);
  if (!cls || !selector) return nullptr;
  for (const Routine* routine : RoutinesFor(call.opcode, catalog.classes[*cls])) {
    if (routine->name == catalog.selectors[*selector]) return routine;
  }
  return nullptr;
}

}  // namespace bridgefuzz
