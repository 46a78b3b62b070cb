#ifndef FUZZERS_SCHEDULING_SCHEDULER_H_
#define FUZZERS_SCHEDULING_SCHEDULER_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>
#include <string_view>
#include <thread>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

// Lets one thread of a group run at a time, as the group's schedule says. When the slices have run
// out, the first other thread that can run takes over, in the order of the lines.
//
// TSan sees nothing that happens in here. To it the threads are unordered, but for the bridge's
// own locks.
class Scheduler {
 public:
  struct Lock {
    bool operator==(const Lock&) const = default;

    std::string_view name;
    const void* instance = nullptr;  // Tells locks of one name apart.
  };

  // Gets the cycle. The threads in it stay blocked.
  using DeadlockHandler = std::function<void(const Failure&)>;

  // To reach any other point than these in a group ends the process.
  explicit Scheduler(std::span<const SchedulePointSpec> points) : points_(points) {}

  // Locks are tracked from now on, as a worker has its Locker by the time that it joins.
  void Open(std::span<const Thread> threads, Schedule schedule, DeadlockHandler on_deadlock);
  // Each thread calls these around its line. None returns from Join() until all have called it.
  void Join(Thread thread);
  void Leave();
  // When all have left.
  Interleaving Close();

  // For the bridge and the fixtures, on any thread. The first two may block it.
  void Reach(std::string_view point);
  void WillLock(Lock lock);
  void DidUnlock(Lock lock);
  // Whether a group is open whose schedule counts points, and only those of the first edition.
  bool IsOfFirstEdition() const { return is_of_first_edition_.load(std::memory_order_relaxed); }

 private:
  using Guard = std::unique_lock<std::mutex>;

  struct Member {
    Thread thread;
    std::thread::id id = {};  // Set while it takes part.
    std::optional<Lock> wanted = {};
  };
  struct Holding {
    bool operator==(const Holding&) const = default;

    Lock lock;
    std::thread::id holder;
  };

  int32_t EditionOf(std::string_view point) const;
  Member* Self();
  const Member* Blocker(const Member& member) const;
  bool CanRun(const Member& member) const;
  Member* OtherThatCanRun(const Member* member);
  void PassOn(Member* from);
  void Yield(Guard& guard, Member& self, TimeSlice::End why);
  Failure DescribeDeadlock() const;

  const std::span<const SchedulePointSpec> points_;
  std::atomic<bool> open_ = false;
  std::atomic<bool> is_of_first_edition_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Member> members_;
  std::vector<Holding> holdings_;
  Schedule schedule_;
  DeadlockHandler on_deadlock_;
  size_t joined_ = 0;
  size_t next_slice_ = 0;
  Slice rest_;  // What is left of the running thread's slice.
  const Member* running_ = nullptr;
  Interleaving time_slices_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_SCHEDULING_SCHEDULER_H_
