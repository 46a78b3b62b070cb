// How a LineGenerator fills in a call of a project's method or script.

#include <algorithm>
#include <iterator>

#include "fuzzers/case/catalog.h"
#include "fuzzers/case/line_generator.h"

namespace bridgefuzz {

bool LineGenerator::DrawCall(Action& action) {
  const Catalog& catalog = TheCatalog();
  const Routine* routine = nullptr;
  if (action.opcode == Opcode::kScript) {
    routine = &catalog.scripts[action.arguments[0]];
  } else {
    const std::optional<int32_t> cls = sketch_.ClassOf(action.arguments[0]);
    if (!cls || catalog.classes[*cls].methods.empty()) return false;
    routine = &random_.Pick(catalog.classes[*cls].methods);
    action.arguments[1] = static_cast<int32_t>(std::ranges::find(catalog.selectors, routine->name) -
                                               catalog.selectors.begin());
  }
  action.operands = {};
  for (size_t i = 0; i < routine->parameters.size(); ++i) {
    const std::optional<Operand> operand = DrawOperand(routine->parameters[i]);
    if (!operand) return false;
    action.operands[i] = *operand;
  }
  return true;
}

// A mistake in a project's ownership seldom shows while a wrapper holds the object too. So this
// lets go of an argument that the call may have kept, and goes on calling its keeper.
void LineGenerator::HandOver(const Action& call) {
  const bool is_script = call.opcode == Opcode::kScript;
  const Routine* routine =
      is_script ? &TheCatalog().scripts[call.arguments[0]]
                : TheCatalog().FindMethod(*sketch_.ClassOf(call.arguments[0]), call.arguments[1]);
  std::vector<NameId> names;
  if (!is_script) names.push_back(call.arguments[0]);
  for (const Operand& operand : call.Operands()) {
    if (operand.is_named) names.push_back(operand.value);
  }
  if (routine->keeps == Keeping::kNo || names.size() < 2) return;

  const NameId kept = names[1 + random_.Below(names.size() - 1)];
  const bool collects = random_.OneIn(2);
  if (!collects) Put({Action{Opcode::kReleaseCounterpart, {kept}}});
  Put({Action{Opcode::kDrop, {kept}}});
  if (collects) Put({Action{Opcode::kGc}});
  do {
    const auto next =
        DrawOperation({.opcode = Opcode::kInvoke, .subject = names[0], .evenly = true});
    if (next) Put(*next);
  } while (random_.OneIn(2));
}

std::optional<Operand> LineGenerator::DrawOperand(const Parameter& parameter) {
  std::vector<NameId> held;
  for (NameId id = 0; id < std::ssize(case_.names); ++id) {
    if (kObjectKinds.Has(case_.names[id].kind) && sketch_.Satisfies(id, Need::kHeld) &&
        (!parameter.instance_of || sketch_.ClassOf(id) == parameter.instance_of)) {
      held.push_back(id);
    }
  }
  std::vector<Form> forms;
  for (size_t i = 0; i < kFormNames.size(); ++i) {
    const auto form = static_cast<Form>(i);
    // The case's own objects are what the ledger can judge.
    const size_t weight = form != Form::kObject ? 1 : (held.empty() ? 0 : 6);
    if (parameter.forms.Has(form)) forms.insert(forms.end(), weight, form);
  }
  if (forms.empty()) return std::nullopt;

  const Form form = random_.Pick(forms);
  if (form == Form::kObject || (kHoldingForms.Has(form) && !held.empty() && random_.OneIn(2))) {
    return Operand{form, true, random_.Pick(held)};
  }
  if (!kNumberedForms.Has(form)) return Operand{form};
  // Few values, so that keys and indices meet again.
  return Operand{form, false, static_cast<int32_t>(random_.Below(random_.OneIn(8) ? 100 : 3))};
}

}  // namespace bridgefuzz
