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

}  // namespace

std::span<uint8_t> Executor::TransitionCounters() { return counters; }

void NoteTransition(const World& world, const Action& action, RuntimeId runtime, Place place) {
  uint64_t hash = Mix(Mix(0, world.mode), action.opcode);
  hash = Mix(Mix(hash, place.thread == Thread::kMain), world.frames.empty());
  const auto note = [&](NameId name, size_t role) {
    counters[Mix(Mix(hash, role), AbstractState(world, name, runtime)) >> (64 - kCounterBits)] = 1;
  };
  bool names_object = false;
  const auto arguments = action.spec().Arguments();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind == ArgumentKind::kOptional) hash = Mix(hash, action.arguments[i]);
    if (!arguments[i].IsName() || action.opcode == Opcode::kTeardown) continue;
    names_object = true;
    note(action.arguments[i], i);
  }
  if (names_object || action.spec().area == Area::kSurface) return;
  for (size_t name = 0; name < std::min(world.objects.size(), kMaxBystanders); ++name) {
    note(static_cast<NameId>(name), 0);
  }
}

}  // namespace bridgefuzz
