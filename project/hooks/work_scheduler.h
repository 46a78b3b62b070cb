#ifndef PROJECT_HOOKS_WORK_SCHEDULER_H_
#define PROJECT_HOOKS_WORK_SCHEDULER_H_

#include <dispatch/dispatch.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "project/hooks/queues.h"
#include "sanitizers/annotations.h"

namespace bridgefuzz::hooks {

// Code may wait for a task in ways that no hook sees, as on an NSCondition. So when a line or a
// task has taken this long, the next task starts beside it.
inline constexpr std::chrono::milliseconds kPatience{250};

// Empty stands for never.
using Delay = std::optional<std::chrono::milliseconds>;
Delay DelayUntil(dispatch_time_t time);

// A block for a queue.
struct Submission {
  dispatch_queue_t queue = nullptr;
  dispatch_block_t block = nullptr;
  bool barrier = false;
  dispatch_group_t after_group = nullptr;  // It is queued once this is empty.
  Delay after_delay = {};                  // It is a timer.
  const void* owner = nullptr;             // For Cancel().
};

// Keeps a project's blocks from their queues, and lets them run one at a time, oldest first. A task
// is one such block. It runs inside its real queue, by dispatch_sync from a thread of this class.
// Those threads take turns, since TSan takes two tasks of one thread to be ordered.
//
// Time is not real: a timer fires when it is asked for, and the clock jumps to it.
//
// TSan sees neither the lock nor what it guards. There is one instance, which is never destroyed.
class WorkScheduler {
 public:
  static WorkScheduler& Get();

  // ---- For the hooks ----

  // Whether the calling thread is the main one, a line's or a task's. On any other, and before the
  // first case, a hook leaves its work to libdispatch.
  static bool Controls();
  // With `for_good` it may outlast the case, which is then the last of its process.
  void NoteRunningFreely(bool for_good = false);
  // Starts the tasks that a block for libdispatch must not overtake. False if some cannot start
  // yet.
  bool MakeWayFor(const Submission& submission);
  // The same, but it waits until all have started.
  void AwaitWayFor(const Submission& submission);
  void Submit(const Submission& submission);

  // The rest need Controls().
  // Drops those that have not started.
  void Cancel(const void* owner);
  void NoteGroupLeft();
  // Runs the block as dispatch_sync would.
  void RunNow(const Submission& submission);
  // Lets other work run until `attempt`, which any thread may call, succeeds. False at the timeout.
  bool Wait(const std::function<bool()>& attempt, Delay timeout);

  // ---- For the harness: see project/work.h ----

  void BeginCase(void (*on_running_freely)());
  bool EndCase();
  void RunLine(const std::function<void()>& line);
  void LendMainThread();
  void ReturnMainThread();
  bool Finish();
  void Hold(bool held);
  bool FireTimer();
  bool RunsFreely();
  std::vector<const void*> Pending();

 private:
  struct Task : Submission {
    enum class State : uint8_t {
      kDeferred,  // For its delay or its group.
      kQueued,
      kRunning,  // On a thread of this class.
      kBlocked,  // There, in Wait().
      kInCaller  // On the main thread, or in RunNow().
    };

    Route route;
    State state = State::kQueued;
    bool is_inside_queue = false;  // From then on libdispatch keeps later blocks behind it.
    uint64_t number = 0;
    int generation = 0;  // How many timers led to it.
    Delay due = {};      // On the clock: of a timer, or of a blocked task's timeout.
    std::thread::id thread = {};
    const std::function<bool()>* attempt = nullptr;  // While it is blocked, or if it timed out.
  };
  using State = Task::State;

  struct Runner {
    std::condition_variable woken;
    Task* task = nullptr;
  };

  struct Guard {
    explicit Guard(std::mutex& mutex) : lock(mutex) {}

    sanitizers::Unseen unseen;
    std::unique_lock<std::mutex> lock;
  };

  Task& Add(const Guard& guard, const Submission& submission);
  void Enqueue(const Guard& guard, Task& task);
  bool IsNext(const Task& task) const;  // Under the lock.
  bool MakeWay(Guard& guard, const Route& route);
  bool Has(const Guard& guard, State state) const;
  // Starts or resumes one task, and waits for it to end or block. False if none can go on.
  bool Step(Guard& guard);
  void Start(const Guard& guard, Task& task);
  bool Fire(const Guard& guard, bool on_main_too, Delay limit);
  bool WaitInLine(Guard& guard, const std::function<bool()>& attempt, Delay due);

  void Run(Task& task);
  // The oldest, if there is no `number`. False if there is no such task.
  bool RunOnMainThread(std::optional<uint64_t> number);
  void Remove(const Task& task);
  [[noreturn]] void Serve(Runner& runner);
  [[noreturn]] void Patrol();

  static thread_local Task* current_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Task> tasks_;
  std::list<Task> abandoned_;  // Kept, so that LSan can reach what they hold.
  std::deque<Runner> runners_;
  size_t next_runner_ = 0;
  uint64_t tasks_added_ = 0;
  uint64_t progress_ = 0;  // Grows with each line and each step.
  std::chrono::milliseconds clock_ = {};
  int lines_running_ = 0;
  int main_thread_returns_ = 0;
  bool line_needs_main_thread_ = false;
  bool held_ = false;
  bool runs_freely_ = false;
  bool runs_freely_for_good_ = false;
  // Whether that was so before the first case, so that a new process would not help.
  std::optional<bool> always_runs_freely_;
  void (*on_running_freely_)() = nullptr;
};

}  // namespace bridgefuzz::hooks

#endif  // PROJECT_HOOKS_WORK_SCHEDULER_H_
