#ifndef FUZZERS_EXECUTOR_CASE_RUN_H_
#define FUZZERS_EXECUTOR_CASE_RUN_H_

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bridges/builtin/driver.h"
#include "bridges/builtin/native_side.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/executor/timeline.h"
#include "fuzzers/model/model.h"
#include "fuzzers/scheduling/watchdog.h"

namespace bridgefuzz {

// One run of one case: its lines, then the closing that leaves nothing behind. Lines run in turn,
// and whichever thread has the turn uses this object and its model. The lines of a group only read
// them, and the model follows once all have ended.
class CaseRun final : private Inspector {
 public:
  CaseRun(const Case& input, Mode mode, Driver& first, Watchdog& watchdog,
          const RunOptions& options);
  ~CaseRun() override;

  Outcome Run();

  bool met_stray_collection() const { return met_stray_collection_; }
  // Whether the first runtime is as it was before the case.
  bool left_warm() const { return !model_.failure() && world().IsLive(kFirstRuntime); }

 private:
  int RetainCount(NameId alive) override { return natives_->RetainCount(alive); }
  RuntimeHoldings Holdings(RuntimeId live) override;
  ProcessHoldings Holdings() override;

  const World& world() const { return model_.world(); }
  Driver& DriverOf(RuntimeId id) { return id == kFirstRuntime ? first_ : *others_.at(id); }

  // `first` is the index of the first of `operations`, if they are the case's.
  void RunSteps(std::span<const Operation> operations, std::optional<size_t> first = {});
  void RunStep(const Operation& operation, std::optional<size_t> index);
  void Settle();
  void Close();
  void Abandon();

  // Returns why the line was skipped, if it was.
  std::string RunLine(const Operation& operation);
  Place PlaceOf(const Operation& operation) const;
  void RunAt(Place place, const std::function<void()>& work);
  void StartOnWorker(RuntimeId id, std::function<void()> work, std::function<void()> on_idle = {});

  // In group_run.cc.
  void RunGroup(std::span<const Operation> lines, size_t first);
  Interleaving Race(std::span<const Frame> lines, const Schedule& schedule);
  void PerformInGroup(const Frame& line);

  void RunAction(const Operation& operation, RuntimeId runtime, Place place);
  void Perform(const Operation& operation, RuntimeId runtime);
  bool RunHook(NameId dying);
  void Turn(void (bridge::Runtime::*run)());
  void TearDown(RuntimeId id, bool inside);
  void Reset(Driver& driver);
  void Observe();
  void Check(Place place);

  const Case& input_;
  const Mode mode_;
  Driver& first_;
  Watchdog& watchdog_;
  const bool traces_;
  const bool batches_;
  const int number_;  // Of this run in the process.
  Model model_;
  Timeline timeline_;
  std::optional<NativeSide> natives_;
  std::map<RuntimeId, std::unique_ptr<Driver>> others_;
  std::map<NameId, Operation> hooks_;
  ProcessHoldings baseline_ = {};
  std::optional<size_t> index_;  // Of the current step.
  bool closing_ = false;
  bool batch_goes_on_ = false;
  bool met_stray_collection_ = false;
  Outcome outcome_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_CASE_RUN_H_
