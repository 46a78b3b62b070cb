#include "bridges/builtin/scheduler_adapter.h"

#include "fuzzers/case/schedule_points.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/threads.h"
#include "runtime/include/bridge_scheduler.h"

namespace bridgefuzz {
namespace {

struct SchedulerAdapter final : bridge::Scheduler {
  void Reach(std::string_view point) override { scheduler.Reach(point); }
  void WillLock(Lock lock) override {
    if (lock.name == "Locker" && LockerBan::Applies()) Ledger::Get().Record(LockerWanted{});
    scheduler.WillLock({lock.name, lock.instance});
  }
  void DidUnlock(Lock lock) override { scheduler.DidUnlock({lock.name, lock.instance}); }
  bool IsOfFirstEdition() override { return scheduler.IsOfFirstEdition(); }

  bridgefuzz::Scheduler scheduler{kSchedulePoints};
};

}  // namespace

Scheduler& InstalledScheduler() {
  // Never destroyed: pool threads may still use the bridge while the process exits.
  static auto* const adapter = [] {
    auto* made = new SchedulerAdapter;
    bridge::SetScheduler(made);
    return made;
  }();
  return adapter->scheduler;
}

}  // namespace bridgefuzz
