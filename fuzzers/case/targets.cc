#include "fuzzers/case/targets.h"

#include "fuzzers/case/generator.h"

namespace bridgefuzz {

AreaSet AreasOf(const Case& input) {
  AreaSet areas;
  const auto add = [&areas](const Action& action) {
    if (!action.spec().traits.Has(Trait::kAssertion)) areas.Add(action.spec().area);
  };
  for (const Operation& operation : input.operations) {
    add(operation);
    if (operation.nested) add(*operation.nested);
    if (operation.Running() != 0) areas.Add(Area::kReentry);
    if (operation.group && operation.opcode != Opcode::kInvoke) areas.Add(Area::kThreads);
  }
  if (!input.rounds.empty()) areas.Add(Area::kScale);
  return areas;
}

bool CanGenerate(const TargetSpec& target, const Case& input) {
  return target.options == input.options && target.areas.HasAll(AreasOf(input));
}

// Each fresh case has its own part of the operations, which its mutations mostly stay within. A
// case of `races` tries dozens at once, and its mutant only one, so those are mostly fresh. So
// are large cases, as there is time for few, and children are much alike.
bool DrawsFreshCase(const TargetSpec& target, Random& random) {
  if (IsForScale(target.areas)) return !random.OneIn(3);
  return target.racing_objects == 0 ? random.OneIn(3) : !random.OneIn(4);
}

}  // namespace bridgefuzz
