#ifndef FUZZERS_MODEL_RULES_H_
#define FUZZERS_MODEL_RULES_H_

// The contract's rules: how operations and collections change the world.

#include <span>
#include <string>
#include <vector>

#include "fuzzers/case/catalog.h"
#include "fuzzers/model/world.h"

namespace bridgefuzz {

// ---- applicability.cc ----

// Empty if the operation applies.
std::string WhySkipped(const World& world, const Frame& frame);

// ---- conflicts.cc ----

// Empty if the lines, each of which applies alone, also apply in every order. Otherwise some order
// would be the case's own bug, such as a retain of a dead object.
std::string WhyNotTogether(const World& world, std::span<const Frame> lines);

std::optional<RuntimeId> RuntimeEndedBy(const Action& action);

// Whether the driver script carries the action out, and so must answer.
inline bool IsScript(const Action& action) {
  const OperationSpec& spec = action.spec();
  return spec.traits.Has(Trait::kAddressable) && !spec.traits.Has(Trait::kAssertion) &&
         spec.opcode != Opcode::kOnDealloc;
}

// Whether the action only sets up the callback that will run its nested action.
inline bool RunsLater(const Action& action) {
  return action.opcode == Opcode::kOnDealloc || action.opcode == Opcode::kRegister ||
         action.opcode == Opcode::kTimer;
}

// ---- effects.cc ----

// What an operation does whatever the bridge answers. It counts from the moment the operation
// begins, so the model never thinks a thing held that has already been let go.
void ApplyEffects(World& world, Frame& frame);

// ---- offers.cc ----

// Empty unless the offer would be the case's own bug, or has no such way.
std::string_view WhyNotOffered(const Action& offer);

// ---- app_rules.cc ----

// For the operations of Area::kApps.
std::string WhyAppSkips(const World& world, const Frame& frame);
void ApplyAppEffects(World& world, const Frame& frame);

// A script wraps so many of Foundation's objects, and releases each explicitly in the same job.
void AllowForBriefWrappers(World& world, RuntimeState& runtime, int count);

// ---- project_rules.cc ----

// These two are for every line of a case that has a project's lines.
std::string WhyProjectSkips(const World& world, const Frame& frame);
void ApplyProjectEffects(World& world, const Frame& frame);

// From now until the line ends, the project's code may retain and release what it has been given.
void LetProjectRun(World& world);

// From the line after which the project's threads run freely, and at the start of every later one.
void LetProjectRunFreely(World& world);

// Empty if the lines, of which at least one is a call, may be a group.
std::string WhyCallsConflict(const World& world, std::span<const Frame> lines);

// Null if the class does not list the method.
const Routine* RoutineOf(const World& world, const Action& call);
std::vector<NameId> EntrustedObjects(const World& world);

// ---- holds.cc ----

// The bridge lets go of a wrapper at `place`, or may have.
void Retire(World& world, RuntimeState& runtime, NameId name, Place place, Truth happened);

// Leaves only `possible`, which must share a member with what was possible before.
void Narrow(World& world, RuntimeState& runtime, NameId name, Holds possible);

// The bridge has been seen to have no retain left.
void LetGo(World& world, RuntimeState& runtime, NameId name);

// A new wrapper, made at `place`.
void Wrap(World& world, RuntimeState& runtime, NameId name, int serial, Place place);

// Ends the mirroring of a canary wrapper that is being released.
void Unmirror(RuntimeState& runtime, NodeId node);

// Every handler of the signal of `source`.
void Disconnect(World& world, RuntimeState& runtime, NameId source);

// How often a buffer has its data retained. An adapter on the same bytes keeps them too, by a
// retain of its own at the latest once the buffer's is gone.
Range RetainsOfData(const Object& buffer);

// What follows from a death.
void Deallocate(World& world, NameId name);

// The event loop of `place` starts to run, or has become idle.
void BeginTurn(World& world, Place place);
void EndTurn(World& world, Place place);
// The main loop is running beside other lines, and may have run any task posted so far.
void MayHaveTurned(World& world);

void TearDown(World& world, RuntimeState& runtime);

// ---- collector.cc ----

// An exact collection is a forced full one with nothing else going on: it must find all garbage.
// Any other may find any part of it. An unseen one may not have happened at all.
enum class Thoroughness : uint8_t { kYoung, kFull, kExact, kUnseen };
void Collect(World& world, RuntimeState& runtime, Place place, Thoroughness thoroughness);

// Something may just have become garbage. Where finding that may take several collections, only the
// last of so many from now on is exact.
void NoteNewGarbage(World& world);

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_RULES_H_
