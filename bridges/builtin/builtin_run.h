#ifndef BRIDGES_BUILTIN_BUILTIN_RUN_H_
#define BRIDGES_BUILTIN_BUILTIN_RUN_H_

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bridges/bridge.h"
#include "bridges/builtin/driver.h"
#include "bridges/builtin/project_run.h"
#include "fuzzers/fixtures/native_side.h"
#include "fuzzers/fixtures/threads.h"

namespace bridgefuzz {

// The first runtime of the cases in one mode. `driver` is null once a case has used it up.
struct WarmRuntime {
  std::unique_ptr<Driver> driver;
  std::string reported_mode;
};

// Hands each action to the native side or to a runtime's driver, on real threads of this process.
// reports/sanitizer_log.cc knows this class by name, and leaves its frames out of signatures.
class BuiltinRun final : public BridgeRun {
 public:
  // `number` is of this run in the process.
  BuiltinRun(Bridge::RunSetup setup, WarmRuntime& warm, int number);

  static BuiltinRun& Current();
  const World& world() const { return setup_.world; }
  bool is_racing() const { return is_racing_; }
  ProjectRun& project() { return project_; }
  void NoteProgress(const std::string& progress) { setup_.on_progress(progress, CurrentPlace()); }

  std::string ReportedMode() const override { return warm_.reported_mode; }
  void RunAt(Place place, const std::function<void()>& work) override;
  void Perform(const Action& action, RuntimeId runtime) override;
  void Turn(Until until) override;
  void ConcludeAwait() override { first().Call(Command::kConclude); }
  // In race.cc.
  Interleaving Race(std::span<const Frame> lines, const Schedule& schedule,
                    const std::function<void(const Frame&)>& perform,
                    std::function<void(const Failure&)> on_deadlock) override;
  void RaceNested(const std::function<void()>& perform) override;
  void AwaitStragglers() override;
  bool ReadCounters(RuntimeId live) override;
  std::vector<TracedEvent> TakeEvents() override;
  std::string KeeperOfValues() override;
  bool End(Ending ending) override;

  int RetainCount(NameId alive) override { return natives_->RetainCount(alive); }
  RuntimeHoldings Holdings(RuntimeId live) override;
  ProcessHoldings Holdings() override;
  ProjectActivity Activity() override { return project_.Activity(); }
  std::optional<int> RuntimesRetaining(NameId alive) override;
  std::set<NameId> InUseByProject(bool by_globals) override { return project_.InUse(by_globals); }

 private:
  Driver& first() { return *warm_.driver; }
  Driver& DriverOf(RuntimeId id) { return id == kFirstRuntime ? first() : *others_.at(id); }

  // Has each -dealloc find out whether the bridge retains the object, if a project is in play.
  void WatchDeallocs(bool watches) const;
  void Reset(Driver& driver) const;
  void StartOnWorker(RuntimeId id, std::function<void()> work, std::function<void()> on_idle = {});
  void TearDown(RuntimeId id, bool inside);
  void Abandon(Ending ending);

  const Bridge::RunSetup setup_;
  WarmRuntime& warm_;
  const int number_;
  bool is_racing_ = false;
  std::optional<NativeSide> natives_;
  ProjectRun project_;
  std::map<RuntimeId, std::unique_ptr<Driver>> others_;
};

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_BUILTIN_RUN_H_
