#ifndef RUNTIME_THREADING_EVENT_LOOP_H_
#define RUNTIME_THREADING_EVENT_LOOP_H_

#include <dispatch/dispatch.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace bridge {

// The tasks of one thread, shared by the runtimes on it. Any thread may post; only its own runs it.
//
// On the main thread each task is also announced on the main dispatch queue and run from there.
// That keeps tasks and native blocks in the order posted, and lets an app's own run loop drive it.
// On any thread, running the loop also fires the thread's NSTimers, none of which is awaited.
class EventLoop : public std::enable_shared_from_this<EventLoop> {
 public:
  using Task = std::function<void()>;
  using Clock = std::chrono::steady_clock;
  using TimerId = std::pair<Clock::time_point, uint64_t>;

  // While one of these exists, the loop is not idle.
  using Hold = std::shared_ptr<void>;

  static std::shared_ptr<EventLoop> OfThisThread();

  explicit EventLoop(bool on_main_queue) : on_main_queue_(on_main_queue) {}

  void Post(Task task);

  // The loop is not idle while it has an awaited timer.
  enum class Awaited : uint8_t { kYes, kNo };
  TimerId PostAt(Clock::time_point due, Task task, Awaited awaited = Awaited::kYes);
  void Cancel(TimerId timer);  // Too late once the timer is due.
  Hold KeepBusy();

  void RunReadyTasks();

  // Returns early once `stop` holds, which is asked after each round of tasks.
  void RunUntilIdle(const std::function<bool()>& stop);

  // For a loop that is not the main thread's. It may return with nothing to do.
  void WaitForTask();

 private:
  using Guard = std::unique_lock<std::mutex>;
  struct Timer {
    Task task;
    Awaited awaited;
  };

  void Enqueue(const Guard& guard, Task task);
  void EnqueueDueTimers();
  void ArmMainQueueTimer(const Guard& guard);
  bool RunOneTask();
  bool RunRound();
  bool IsIdle();

  const bool on_main_queue_;
  std::mutex mutex_;  // A leaf: no task runs or is destroyed under it.
  std::condition_variable posted_;
  std::deque<Task> ready_;
  std::map<TimerId, Timer> timers_;
  uint64_t timers_made_ = 0;
  size_t holds_ = 0;  // Each awaited timer is one too.
  dispatch_source_t main_queue_timer_ = nullptr;
};

}  // namespace bridge

#endif  // RUNTIME_THREADING_EVENT_LOOP_H_
