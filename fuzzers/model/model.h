#ifndef FUZZERS_MODEL_MODEL_H_
#define FUZZERS_MODEL_MODEL_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "fuzzers/case/case.h"
#include "fuzzers/case/outcome.h"
#include "fuzzers/model/observations.h"
#include "fuzzers/model/world.h"

namespace bridgefuzz {

// Follows one run of a case, and says when it breaks the contract. It is written from the contract
// alone. One thread uses it at a time, in this order for each line:
//
//   BeginLine  (Begin  (Observe | Begin ... End)*  End)  Observe*  EndLine  Observe*  CheckCounters
//
// A group is BeginGroup and FollowGroup in place of all before EndLine.
//
// After the first failure nothing changes any more.
class Model {
 public:
  Model(const Case& input, const Contract& contract) : world_(input, contract) {}

  const World& world() const { return world_; }
  const std::optional<Failure>& failure() const { return world_.failure; }
  // No further line may run.
  bool IsOver() const { return world_.failure || world_.project.abandoned_by; }

  // Empty if the action applies.
  std::string WhySkipped(const Action& action, RuntimeId runtime, Place place) const;
  // Empty if the lines may run as a group. Each must apply.
  std::string WhyNotTogether(std::span<const Frame> lines) const;
  // Whether a nested action may run now. It may not where the model cannot know the order
  // of things: in a line with a stray collection, while a worker ends, and in a group.
  bool MayNest() const;

  void BeginLine(Place place);
  void Begin(const Action& action, RuntimeId runtime, Place place);
  void Observe(const Event& event);
  void End();
  // The event loop of `place` runs between these two.
  void BeginTurn(Place place);
  void EndTurn(Place place);
  // `events` are all that the group's threads recorded, with the boundaries of each line.
  void BeginGroup(std::span<const Frame> lines);
  void FollowGroup(std::span<const Frame> lines, std::span<const Event> events);
  // A census costs more than a line does, so a caller in a hurry may leave it to a later one.
  void EndLine(Inspector& inspector, bool with_census = true);
  void CheckCounters(RuntimeId runtime);

  // For when everything has been let go, and every cycle broken.
  bool IsClean(Inspector& inspector) const;
  void CheckClean(Inspector& inspector);

 private:
  class Group;

  void On(const NativeCall& call, Place place);
  void On(const CollectionStarted& collection, Place place);
  void On(const Sighting& sighting, Place place);
  void On(const Reply& reply, Place place);
  void On(const Callback& callback, Place place);
  void On(const CounterRead& read, Place place);
  void On(const UncaughtError& error, Place place);
  void On(const Delivery& delivery, Place place);
  void On(const LockerWanted& wanted, Place place);
  void On(const LineBoundary& /*boundary*/, Place /*place*/) {}
  // What an outside bridge may have done since the model last heard from it.
  void AllowForUnseen();
  // Null if the runtime has ended. That is a failure, unless it is a worker that lingers.
  RuntimeState* Running(RuntimeId id);

  World world_;
  bool in_group_ = false;
  bool line_runs_script_ = false;
  std::optional<Action> expectation_;
  std::optional<Sighting> last_seen_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_MODEL_H_
