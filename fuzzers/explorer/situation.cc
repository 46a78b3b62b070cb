#include "fuzzers/explorer/situation.h"

namespace bridgefuzz {
namespace {

using Hold = Situation::Hold;
using Variable = Situation::Variable;

class Transition {
 public:
  Transition(const Subject& subject, Situation& state, Thread thread)
      : state_(state),
        in_scope_(subject.promises.Covers(subject.extended ? ObjectClass::kExtended
                                                           : ObjectClass::kPlain)),
        mirrored_(in_scope_ && subject.promises.keeping == Promises::Keeping::kByMirroring),
        rooted_(in_scope_ && subject.promises.keeping == Promises::Keeping::kByRooting),
        at_home_(thread == Thread::kMain) {}

  // Returns whether it applies.
  bool Apply(Opcode opcode) {
    const bool held = state_.variable != Variable::kEmpty;
    switch (opcode) {
      case Opcode::kWrap:
        if (!state_.alive()) return false;
        Wrap();
        return true;
      case Opcode::kDrop:
        Assign(Variable::kEmpty);
        return held;
      case Opcode::kRetain:
        if (!state_.alive()) return false;
        ++state_.owners;
        return true;
      case Opcode::kRelease:
        return state_.owners-- > 0;
      case Opcode::kSet:
        HeldFacts().has_value = true;
        return held;
      case Opcode::kWeakMapSet:
        HeldFacts().in_weak_map = true;
        return held;
      case Opcode::kReleaseCounterpart:
        if (state_.variable != Variable::kUsable) return held;
        Assign(Variable::kReleased);
        Retire();
        return true;
      case Opcode::kGc:
        Collect();
        return true;
      default:
        if (state_.hold == Hold::kQueued) state_.hold = Hold::kNone;
        return true;
    }
  }

 private:
  Situation::Facts& HeldFacts() {
    return state_.variable == Variable::kUsable ? state_.facts : state_.released_facts;
  }

  void Assign(Variable variable) {
    state_.variable = variable;
    state_.released_facts = {};
  }

  void Wrap() {
    if (state_.hold != Hold::kWrapped) state_.home_bound = at_home_ || state_.hold == Hold::kQueued;
    state_.hold = Hold::kWrapped;
    state_.demoted = false;
    Assign(Variable::kUsable);
  }

  void Retire() {
    state_.hold = state_.home_bound && !at_home_ ? Hold::kQueued : Hold::kNone;
    state_.home_bound = state_.demoted = false;
    if (!mirrored_) state_.facts = {};
  }

  void Collect() {
    const bool wrapped = state_.hold == Hold::kWrapped;
    if (wrapped && rooted_) state_.demoted = state_.owners == 0;
    if (state_.variable == Variable::kUsable) return;
    if (wrapped && (!in_scope_ || mirrored_ || state_.owners == 0)) Retire();
    // What survives unheld has been put to the test, although it looks the same.
    state_.just_collected = state_.hold == Hold::kWrapped || state_.facts != Situation::Facts();
  }

  Situation& state_;
  const bool in_scope_;
  const bool mirrored_;
  const bool rooted_;
  const bool at_home_;
};

}  // namespace

Operation Move::On(NameId object) const {
  if (IsShared()) return {Action{opcode}, thread};
  return {Action{opcode, {object, opcode == Opcode::kSet ? 1 : 0}}, thread};
}

std::span<const Move> AllMoves() {
  static const auto moves = [] {
    using enum Opcode;
    std::vector<Move> all;
    for (const Thread thread : {Thread::kMain, Thread::kBg1}) {
      for (const Opcode opcode :
           {kWrap, kReleaseCounterpart, kDrop, kRetain, kRelease, kSet, kWeakMapSet, kGc, kTurn}) {
        if (SpecOf(opcode).threads.Has(thread)) all.push_back({opcode, thread});
      }
    }
    return all;
  }();
  return moves;
}

Operation Subject::Creation(NameId object) const {
  const ObjectClass kind = extended ? ObjectClass::kExtended : ObjectClass::kPlain;
  return {Action{Opcode::kNew, {object, static_cast<int32_t>(kind)}}, thread};
}

std::array<Subject, 4> SubjectsOf(const Promises& promises) {
  return {{{promises, false, Thread::kMain},
           {promises, true, Thread::kMain},
           {promises, false, Thread::kBg1},
           {promises, true, Thread::kBg1}}};
}

Situation Situation::Initial(const Subject& subject) {
  return {.home_bound = subject.thread == Thread::kMain};
}

std::optional<Situation> Situation::After(const Subject& subject, Move move) const {
  Situation next = *this;
  if (!Transition(subject, next, move.thread).Apply(move.opcode)) return std::nullopt;
  if (move.opcode != Opcode::kGc && next != *this) next.just_collected = false;
  if (!next.alive()) {
    next.facts = {};
    next.just_collected = false;
  }
  return next;
}

}  // namespace bridgefuzz
