#ifndef FUZZERS_MODEL_CHECKS_H_
#define FUZZERS_MODEL_CHECKS_H_

// The checks. Each compares an observation with what the world allows, calls World::Fail() if it
// is outside that, and otherwise narrows the world to what was observed.

#include "fuzzers/model/world.h"

namespace bridgefuzz {

// ---- ownership_checks.cc: retain-count, early-dealloc, dealloc-thread, leak ----

void CheckDealloc(World& world, const NativeCall& dealloc, Place place);
void CheckCounts(World& world, Inspector& inspector);
void CheckCensus(World& world, Inspector& inspector);
// For the wrapper of `name`, which scripts do not hold.
World::Verdict WrapperLost(const World& world, NameId name);

// The title for a count of `what` that has fallen to `found`, which is negative.
std::string DescribeDeficit(std::string_view what, int found);

// ---- leak_checks.cc: leak ----

// What remains once everything is let go and no cycle is left. Empty if nothing does.
std::optional<World::Verdict> FindLeak(const World& world, Inspector& inspector);
// The same as a failure, but for what a project's code has the right to hold still.
void CheckLeaks(World& world, Inspector& inspector);

// ---- project_rules.cc: dealloc-thread ----

void CheckMainThreadOnly(World& world, NameId name, Place place);

// ---- wrapper_checks.cc: identity, state ----

void CheckSighting(World& world, const Sighting& sighting, Place place);
void CheckLoansMade(World& world);

// ---- weak_checks.cc: weak-collection ----

void CheckEntries(World& world, const RuntimeState& runtime, const Facts& facts,
                  const Sighting& sighting);
// Returns whether the WeakRef rightly gave a node, as opposed to nothing or a wrong thing.
bool CheckDeref(World& world, RuntimeState& runtime, const Sighting& sighting);
void CheckFinalization(World& world, RuntimeState& runtime, int id);
void CheckFinalizationsDelivered(World& world, const RuntimeState& runtime);

// ---- access_checks.cc: released-access ----

// A script or native code found `node` usable, or released.
void CheckUsability(World& world, RuntimeState& runtime, NodeId node, bool usable);
enum class Use : uint8_t { kReceiver, kToString, kArgument, kElement, kReturnValue };
void CheckUse(World& world, RuntimeState& runtime, NodeId node, Use use, const Reply& reply);
void CheckSecondRelease(World& world, RuntimeState& runtime, const Reply& reply);
void CheckAccessEvents(World& world);

// ---- result_checks.cc: result ----

void CheckReply(World& world, Frame& frame, const Reply& reply);
void CheckAnswered(World& world, const Frame& frame);
void CheckTimer(World& world, RuntimeState& runtime, int id, Place place);
void CheckTimersFired(World& world, const RuntimeState& runtime);
void CheckHandler(World& world, RuntimeState& runtime, int id);

// ---- offers.cc: result ----

void CheckOffer(World& world, const Frame& frame, const Reply& reply);

// ---- app_rules.cc: result ----

void CheckHeard(World& world, RuntimeState& runtime, NameId observer);
void CheckFired(World& world, NameId target, Place place);
void CheckDeferredFired(World& world);
// That observers have heard, and promises have gone on, where that was due before the line ended.
void CheckDueInLine(World& world);

// ---- counter_checks.cc: stats ----

void CheckCounters(World& world, RuntimeState& runtime);

// ---- expectations.cc: expect ----

// An assertion is about what was observed, never about what the model believes. `seen` is the
// variable's content, for those that look at it.
void CheckExpectation(World& world, const Action& action, const std::optional<Sighting>& seen,
                      Inspector& inspector);

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_CHECKS_H_
