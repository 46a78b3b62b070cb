#ifndef FUZZERS_EXECUTOR_CASE_RUN_H_
#define FUZZERS_EXECUTOR_CASE_RUN_H_

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "bridges/bridge.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/executor/leak_blame.h"
#include "fuzzers/executor/timeline.h"
#include "fuzzers/model/model.h"
#include "fuzzers/scheduling/watchdog.h"

namespace bridgefuzz {

// One run of one case: its lines, then the closing that leaves nothing behind. Lines run in turn,
// and whichever thread has the turn uses this object and its model. The lines of a group only read
// them, and the model follows once all have ended.
class CaseRun final : private Inspector {
 public:
  CaseRun(const Expansion& input, Mode mode, Bridge& bridge, Watchdog& watchdog,
          const RunOptions& options);

  Outcome Run();
  // Whether the failure is a leak whose cause in a project's code only a traced run can tell.
  bool HasLeaked() const { return world().project.has_leaked; }

 private:
  int RetainCount(NameId alive) override;
  RuntimeHoldings Holdings(RuntimeId live) override { return bridge_->Holdings(live); }
  ProcessHoldings Holdings() override;
  ProjectActivity Activity() override { return bridge_->Activity(); }
  std::optional<int> RuntimesRetaining(NameId alive) override {
    return bridge_->RuntimesRetaining(alive);
  }
  std::set<NameId> InUseByProject(bool by_globals) override {
    return bridge_->InUseByProject(by_globals);
  }

  const World& world() const { return model_.world(); }

  // Of the line that an operation of the case came from.
  size_t IndexOf(const Operation& operation) const {
    return sources_[&operation - input_.operations.data()];
  }

  // They are the case's own, or else steps of the closing.
  void RunSteps(std::span<const Operation> operations);
  void RunStep(const Operation& operation);
  void NoteSkipped(SkippedLine line);
  void NoteRan(const Operation& operation);
  void Settle();
  void Close();
  void BlameLeak(Failure& leak);
  BridgeRun::Ending Ending() const;

  // Returns why the line was skipped, if it was.
  std::string RunLine(const Operation& operation);
  Place PlaceOf(const Operation& operation) const;

  // In group_run.cc.
  void RunGroup(std::span<const Operation> lines);
  void AddNestedToGroup(const Operation& line, size_t position, std::vector<Frame>& racing);
  Interleaving Race(std::span<const Frame> lines, const Schedule& schedule);
  void PerformInGroup(const Frame& line);

  void RunAction(const Operation& operation, RuntimeId runtime, Place place);
  void Perform(const Operation& operation, RuntimeId runtime);
  // Gives the action as the bridge is to get it, with the key of its hook.
  Action AddHook(const Operation& operation);
  bool RunHook(HookKey key, Place place);
  void NoteProgress(const std::string& progress, Place place);
  void Turn(BridgeRun::Until until);
  void Note(const TracedEvent& entry);
  void Observe();
  void AwaitWorkersThatCollected(Place place);
  void CheckLine(Place place);

  const Case& input_;
  const std::vector<uint32_t>& sources_;
  Watchdog& watchdog_;
  const bool traces_;
  const bool batches_;
  const std::function<void(const Origin&)> on_line_;
  Model model_;
  Timeline timeline_;
  LeakBlame blame_;
  const std::unique_ptr<BridgeRun> bridge_;
  std::map<HookKey, Operation> hooks_;
  HookKey last_key_ = 0;
  std::map<HookKey, Frame> racing_hooks_;  // Of the current group.
  std::set<size_t> skipped_;
  std::vector<bool> has_run_;       // By the index of a line.
  const ProcessHoldings baseline_;  // What earlier cases that failed have left.
  std::optional<size_t> index_;     // Of the current step.
  bool closing_ = false;
  bool batch_goes_on_ = false;
  Outcome outcome_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_CASE_RUN_H_
