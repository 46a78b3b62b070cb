#ifndef RUNTIME_SCHEDULE_POINTS_H_
#define RUNTIME_SCHEDULE_POINTS_H_

// Schedule points, and locks that a scheduler knows of. Without BRIDGE_SCHEDULE_POINTS they compile
// to nothing. docs/threads.md lists the points.

#include <atomic>
#include <mutex>
#include <string_view>
#include <utility>

#include "bridge_scheduler.h"

namespace bridge {

inline std::atomic<Scheduler*> installed_scheduler = nullptr;

inline Scheduler* CurrentScheduler() {
#ifdef BRIDGE_SCHEDULE_POINTS
  return installed_scheduler.load(std::memory_order_acquire);
#else
  return nullptr;
#endif
}

// A thread may be paused here, so it must hold no lock but a Locker or a Mutex. What Foundation's
// own objects reach must have none: it may be holding a lock of its own.
inline void SchedulePoint(std::string_view name) {
  if (Scheduler* scheduler = CurrentScheduler()) scheduler->Reach(name);
}

inline void WillLock(Scheduler::Lock lock) {
  if (Scheduler* scheduler = CurrentScheduler()) scheduler->WillLock(lock);
}

inline void DidUnlock(Scheduler::Lock lock) {
  if (Scheduler* scheduler = CurrentScheduler()) scheduler->DidUnlock(lock);
}

// Where the first edition of the points had a Mutex held, and none is held now. It locks nothing.
// Under a schedule of that edition it makes other threads wait just where they waited then.
class FirstEditionHold {
 public:
  explicit FirstEditionHold(const char* name) {
    if (Scheduler* scheduler = CurrentScheduler(); scheduler && scheduler->IsOfFirstEdition()) {
      name_ = name;
      WillLock({name_});
    }
  }
  FirstEditionHold(const FirstEditionHold&) = delete;
  FirstEditionHold& operator=(const FirstEditionHold&) = delete;
  ~FirstEditionHold() { End(); }

  bool applies() const { return name_ != nullptr; }
  void End() {
    if (applies()) DidUnlock({std::exchange(name_, nullptr)});
  }

 private:
  const char* name_ = nullptr;
};

// For any lock that may be held across a schedule point, or while waiting for another of these.
class Mutex {
 public:
  explicit Mutex(const char* name) : name_(name) {}

  // NOLINTBEGIN(readability-identifier-naming): the names that std::lock_guard calls.
  void lock() {
    WillLock({name_});
    mutex_.lock();
  }
  void unlock() {
    mutex_.unlock();
    DidUnlock({name_});
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  const char* name_;
  std::mutex mutex_;
};

}  // namespace bridge

#endif  // RUNTIME_SCHEDULE_POINTS_H_
