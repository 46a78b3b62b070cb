// The aspects of a line are counted apart, so their numbers add up. Hashed together they would
// multiply, nearly every case would have a new one, and the search would select nothing.

#include "fuzzers/executor/transitions.h"

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzzers/case/calls.h"
#include "fuzzers/model/summary.h"

namespace bridgefuzz {
namespace {

constexpr size_t kCounterCount = size_t{1} << 16;
// An action that names nothing meets every object. Past this many, they are copies of the first.
constexpr size_t kMaxBystanders = 512;

enum class Aspect : uint8_t {
  kWording,
  kPlace,
  kUse,
  kState,
  kBystander,
  kOperand,
  kPaused,
  kOvertaking,
  kNesting,
  kPast,
  kUseAfterPast,
  kRepetition,
};

// What an object has been through. The model forgets it, but a faulty bridge may not.
struct Past {
  static void CountUp(uint8_t& count) { count = std::min(count + 1, 3); }

  void Update(const StateSummary& state) {
    using enum ObjectStatus::Wrapper;
    const bool is_wrapped = state.wrapper == kHeld || state.wrapper == kUnheld;
    const bool is_owned = state.owners > 0;
    if (is_wrapped && !was_wrapped) CountUp(wrappers);
    if (state.taken_over && !was_taken_over) CountUp(take_overs);
    if (is_owned && !was_owned) CountUp(ownerships);
    if (is_wrapped != was_wrapped || is_owned != was_owned) ++phase;
    was_wrapped = is_wrapped;
    was_taken_over = state.taken_over;
    was_owned = is_owned;
  }

  bool was_wrapped = false;
  bool was_taken_over = false;
  bool was_owned = false;
  uint8_t wrappers = 0;
  uint8_t take_overs = 0;
  uint8_t ownerships = 0;
  int phase = 0;  // Rises whenever it gains or loses its wrapper, or its native owners.
  std::vector<std::pair<Opcode, int>> uses;  // Each with its phase.
};

std::array<uint8_t, kCounterCount> counters;
std::array<Origin, kCounterCount> origins;
std::array<Past, kMaxNames> pasts;

void Set(Origin origin, Aspect aspect, const auto&... parts) {
  size_t hash = boost::hash_value(aspect);
  (boost::hash_combine(hash, parts), ...);
  const size_t counter = hash % kCounterCount;
  if (counters[counter] != 0) return;
  counters[counter] = 1;
  origins[counter] = origin;
}

// The operation with the words that were chosen for it, but without its names and numbers.
size_t Wording(const Action& action) {
  size_t hash = boost::hash_value(action.opcode);
  const auto arguments = action.spec().Arguments();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].IsWord() || arguments[i].IsFromCatalog()) {
      boost::hash_combine(hash, action.arguments[i]);
    }
  }
  return hash;
}

// Three choices have too many combinations to keep a case for each, so they count apart.
void NoteWording(Origin origin, const Action& action) {
  const auto arguments = action.spec().Arguments();
  if (std::ranges::count_if(arguments, &ArgumentSpec::IsWord) < 3)
    return Set(origin, Aspect::kWording, Wording(action));
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].IsWord()) Set(origin, Aspect::kWording, action.opcode, i, action.arguments[i]);
  }
}

// Whatever the operation. It rewards a way to a state, from which mutation tries the operations.
void NoteState(Origin origin, const StateSummary& state) {
  Set(origin, Aspect::kState, state.keeping, state.shape, state.wrapper, state.alive,
      state.owners > 0, state.held_by_project);
  Set(origin, Aspect::kState, state.keeping, state.wrapper, state.owners, state.home_bound,
      state.taken_over, state.has_facts);
  if (std::cmp_greater_equal(*origin.subject, pasts.size())) return;
  Past& past = pasts[*origin.subject];
  past.Update(state);
  Set(origin, Aspect::kPast, state.keeping, state.wrapper, past.wrappers, past.take_overs);
  Set(origin, Aspect::kPast, state.keeping, state.owners > 0, past.ownerships, past.wrappers > 1,
      state.has_facts);
}

void NoteUse(Origin origin, Opcode opcode, const StateSummary& state) {
  Set(origin, Aspect::kUse, opcode, state.keeping, state.wrapper);
  if (std::cmp_greater_equal(*origin.subject, pasts.size())) return;
  Past& past = pasts[*origin.subject];
  if (past.wrappers > 1) Set(origin, Aspect::kUseAfterPast, opcode, state.keeping, state.has_facts);
  const auto earlier = std::ranges::find(past.uses, opcode, &std::pair<Opcode, int>::first);
  if (earlier == past.uses.end()) {
    past.uses.emplace_back(opcode, past.phase);
  } else if (earlier->second != past.phase) {
    Set(origin, Aspect::kRepetition, opcode, state.keeping);
  }
}

// What a project's code does is unknown, so each of its routines counts as an operation.
void NoteCall(const World& world, const Action& call, RuntimeId runtime, uint32_t line) {
  const auto note = [&](NameId name, size_t role) {
    const StateSummary state = Summarise(world, name, runtime);
    Set({SubjectOf(call).value_or(name), line}, Aspect::kOperand, Wording(call), role, state.shape,
        state.alive, state.wrapper, state.owners > 0, state.held_by_project);
  };
  if (const std::optional<NameId> receiver = IsCall(call) ? ReceiverOf(call) : std::nullopt) {
    note(*receiver, 0);
    for (const NameId kept : world.objects[*receiver].ever_held) note(kept, 1);
  }
  for (const Operand& operand : call.Operands()) {
    if (operand.is_named) note(operand.value, 2 + static_cast<size_t>(operand.form));
  }
}

}  // namespace

std::optional<NameId> SubjectOf(const Action& action) {
  return action.spec().arguments[0].IsName() ? std::optional(action.arguments[0]) : std::nullopt;
}

std::span<uint8_t> TransitionCounters() { return counters; }

void ForgetPasts(size_t names) {
  std::fill_n(pasts.begin(), std::min(names, pasts.size()), Past{});
}

Origin OriginOfTransition(size_t counter) { return origins[counter]; }

void NoteTransition(const World& world, const Action& action, RuntimeId runtime, Place place,
                    uint32_t line) {
  const std::optional<NameId> subject = SubjectOf(action);
  const bool on_main = place.thread == Thread::kMain;
  NoteWording({subject, line}, action);
  Set({subject, line}, Aspect::kPlace, action.opcode, on_main, world.frames.empty());
  if (!world.frames.empty()) {
    const Action& outer = world.frames.back().action;
    const bool is_same = subject && subject == SubjectOf(outer);
    Set({subject, line}, Aspect::kNesting, outer.opcode, is_same ? action.opcode : Opcode::kTurn);
  }
  NoteCall(world, action, runtime, line);
  if (action.spec().area == Area::kSurface) return;

  if (subject && action.spec().area != Area::kRuntimes) {
    const StateSummary state = Summarise(world, *subject, runtime);
    NoteState({subject, line}, state);
    NoteUse({subject, line}, action.opcode, state);
    return;
  }
  const bool tears_down = action.spec().traits.Has(Trait::kTearsDown);
  if (!tears_down && action.opcode != Opcode::kGc && action.opcode != Opcode::kTurn) return;
  for (NameId name = 0; name < static_cast<NameId>(std::min(world.objects.size(), kMaxBystanders));
       ++name) {
    if (world.objects[name].shape == Shape::kUncreated) continue;
    const StateSummary state =
        Summarise(world, name, tears_down ? subject.value_or(runtime) : runtime);
    NoteState({name, line}, state);
    Set({name, line}, Aspect::kBystander, action.opcode, on_main, state.keeping, state.wrapper,
        state.owners > 0, state.home_bound);
  }
}

void NoteInterleaving(std::span<const Frame> lines, std::span<const TimeSlice> time_slices,
                      uint32_t line) {
  const auto line_of = [&](const TimeSlice& time_slice) {
    return *std::ranges::find(lines, time_slice.thread,
                              [](const Frame& x) { return x.place.thread; });
  };
  for (size_t i = 0; i + 1 < time_slices.size(); ++i) {
    if (time_slices[i].end != TimeSlice::End::kPreempted ||
        time_slices[i].thread == time_slices[i + 1].thread)
      continue;
    const Action paused = line_of(time_slices[i]).action;
    const Action next = line_of(time_slices[i + 1]).action;
    const std::string_view point = time_slices[i].passages.back().point;
    const std::optional<NameId> subject = SubjectOf(paused) ? SubjectOf(paused) : SubjectOf(next);
    Set({subject, line}, Aspect::kPaused, point, paused.opcode);
    // Lines about different objects seldom meet, wherever the switch comes.
    if (SubjectOf(next) && SubjectOf(next) != subject) continue;
    Set({subject, line}, Aspect::kOvertaking, point, next.opcode);
  }
}

}  // namespace bridgefuzz
