#include "fuzzers/executor/transitions.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "fuzzers/executor/executor.h"
#include "fuzzers/model/summary.h"

namespace bridgefuzz {
namespace {

constexpr int kCounterBits = 16;
// An action that names nothing meets every object. The first few stand for them all.
constexpr size_t kMaxBystanders = 8;

std::array<uint8_t, size_t{1} << kCounterBits> counters;

uint64_t Mix(uint64_t hash, auto value) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return ((hash ^ (hash >> 32)) + static_cast<uint64_t>(value) + 1) * kGoldenRatio;
}

void Set(uint64_t hash) { counters[hash >> (64 - kCounterBits)] = 1; }

}  // namespace

std::span<uint8_t> Executor::TransitionCounters() { return counters; }

void NoteTransition(const World& world, const Action& action, RuntimeId runtime, Place place) {
  uint64_t hash = Mix(Mix(0, world.mode), action.opcode);
  hash = Mix(Mix(hash, place.thread == Thread::kMain), world.frames.empty());
  const auto note = [&](NameId name, size_t role) {
    Set(Mix(Mix(hash, role), AbstractState(world, name, runtime)));
  };
  bool names_object = false;
  const auto arguments = action.spec().Arguments();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind == ArgumentKind::kOptional || arguments[i].IsFromCatalog())
      hash = Mix(hash, action.arguments[i]);
    if (!arguments[i].IsName() || action.opcode == Opcode::kTeardown) continue;
    names_object = true;
    note(action.arguments[i], i);
  }
  if (action.opcode == Opcode::kInvoke) {
    note(action.arguments[0], kMaxArguments);
    for (const NameId kept : world.objects[action.arguments[0]].ever_held) note(kept, 1);
  }
  for (const Operand& operand : action.Operands()) {
    if (operand.is_named) note(operand.value, kMaxArguments + static_cast<size_t>(operand.form));
  }
  if (names_object || action.spec().area == Area::kSurface) return;
  for (size_t name = 0; name < std::min(world.objects.size(), kMaxBystanders); ++name) {
    note(static_cast<NameId>(name), 0);
  }
}

void NoteInterleaving(Mode mode, std::span<const Frame> lines, std::span<const Stint> stints) {
  const auto line_of = [&](const Stint& stint) {
    return *std::ranges::find(lines, stint.thread, [](const Frame& x) { return x.place.thread; });
  };
  for (size_t i = 0; i + 1 < stints.size(); ++i) {
    if (stints[i].end != Stint::End::kPreempted || stints[i].thread == stints[i + 1].thread)
      continue;
    const Frame paused = line_of(stints[i]);
    const Frame next = line_of(stints[i + 1]);
    uint64_t hash = Mix(Mix(0, mode), std::hash<std::string>()(stints[i].passages.back().point));
    hash = Mix(Mix(hash, paused.action.opcode), next.action.opcode);
    hash = Mix(hash, paused.action.arguments[0] == next.action.arguments[0]);
    Set(Mix(hash, paused.runtime == next.runtime));
  }
}

}  // namespace bridgefuzz
