#include "fuzzers/case/sketch.h"

#include <cstddef>

#include "fuzzers/case/calls.h"

namespace bridgefuzz {

void Sketch::Apply(const Operation& operation) {
  ForEachName(operation, [this](NameId id, bool creates) {
    if (static_cast<size_t>(id) >= states_.size()) states_.resize(id + 1);
    if (creates) states_[id].exists = true;
  });
  const OperationSpec& spec = operation.spec();
  for (size_t i = 0; i < spec.arguments.size(); ++i) {
    if (!spec.arguments[i].IsName()) continue;
    State& state = states_[operation.arguments[i]];
    ApplyEffect(spec.arguments[i].effect, state);
    if (spec.arguments[i].effect == Effect::kHolds) state.holder = operation.runtime;
  }
  if (operation.opcode == Opcode::kTake) {
    const Routine* method = FindRoutine(operation, ClassOf(operation.arguments[1]));
    if (method != nullptr) states_[operation.arguments[0]].cls = method->result;
  } else if (spec.area == Area::kProject && spec.CreatesName()) {
    states_[operation.arguments[0]].cls = ClassNamedBy(operation);
  }
  if (!spec.traits.Has(Trait::kCollects)) return;
  // After a collection elsewhere the release may still be queued, which is when bugs happen.
  const int progress = operation.thread == Thread::kMain ? 2 : 1;
  for (State& state : states_) {
    if (state.exists && IsLoose(state)) state.collections_while_loose += progress;
  }
}

bool Sketch::Exists(NameId id) const {
  return static_cast<size_t>(id) < states_.size() && states_[id].exists;
}

bool Sketch::Satisfies(NameId id, Need need) const {
  if (!Exists(id)) return false;
  const State& state = states_[id];
  switch (need) {
    case Need::kHeld:
      return state.held;
    case Need::kOwned:
      return state.owners > 0;
    case Need::kAlive:
      break;
  }
  return state.collections_while_loose < 2;
}

bool Sketch::IsLoose(const State& state) {
  return !state.held && !state.anchored && state.owners == 0;
}

void Sketch::ApplyEffect(Effect effect, State& state) {
  switch (effect) {
    case Effect::kHolds:
    case Effect::kDrops:
      state.held = effect == Effect::kHolds;
      break;
    case Effect::kRetains:
      ++state.owners;
      break;
    case Effect::kReleases:
      if (state.owners > 0) --state.owners;
      break;
    case Effect::kAnchors:
      state.anchored = true;
      break;
    case Effect::kEnds:
      state = {.exists = true, .collections_while_loose = 2};
      break;
    case Effect::kNothing:
      break;
  }
  if (!IsLoose(state)) state.collections_while_loose = 0;
}

}  // namespace bridgefuzz
