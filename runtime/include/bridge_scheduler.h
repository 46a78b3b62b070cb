#ifndef RUNTIME_INCLUDE_BRIDGE_SCHEDULER_H_
#define RUNTIME_INCLUDE_BRIDGE_SCHEDULER_H_

// Lets a test harness decide how the bridge's threads interleave. The release library has no
// schedule points, and never calls a scheduler.

#include <string_view>

namespace bridge {

// The bridge calls these on whichever thread meets them. The first two may block it.
class Scheduler {
 public:
  struct Lock {
    bool operator==(const Lock&) const = default;

    std::string_view name;
    // Null for the stripes of a table. They count as one lock, so that no schedule depends on
    // addresses.
    const void* instance = nullptr;
  };

  virtual ~Scheduler() = default;

  // A window in which another thread's step could matter. The thread holds no lock but those that
  // it has announced. The name is a literal.
  virtual void Reach(std::string_view point) = 0;

  // A thread may announce a lock that it already holds.
  virtual void WillLock(Lock lock) = 0;
  virtual void DidUnlock(Lock lock) = 0;

  // Whether the schedule was saved against the first edition of the points. The bridge then also
  // announces the locks that it held at that edition, so that the schedule keeps its meaning.
  virtual bool IsOfFirstEdition() { return true; }
};

// `scheduler` must outlive every thread that uses the bridge.
void SetScheduler(Scheduler* scheduler);

}  // namespace bridge

#endif  // RUNTIME_INCLUDE_BRIDGE_SCHEDULER_H_
