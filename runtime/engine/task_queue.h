#ifndef RUNTIME_ENGINE_TASK_QUEUE_H_
#define RUNTIME_ENGINE_TASK_QUEUE_H_

#include <v8-platform.h>
#include <v8-version.h>

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace bridge::engine {

// The work that V8 leaves for an isolate's own thread, such as a FinalizationRegistry's cleanup or
// the end of an Atomics.waitAsync. Any thread may post, V8's own included.
class TaskQueue final : public v8::TaskRunner {
 public:
  using Clock = std::chrono::steady_clock;
  using Task = std::unique_ptr<v8::Task>;

  TaskQueue();
  ~TaskQueue() override;

  // `wake` is called for each task, as it is posted. It must not use the queue.
  void SetWaker(std::function<void()> wake);

  Task TakeDue();  // Or null.
  std::optional<Clock::time_point> NextDue();

  // Drops every task, and any that is posted later.
  void Close();

  bool IdleTasksEnabled() override { return false; }
  bool NonNestableTasksEnabled() const override { return true; }
  bool NonNestableDelayedTasksEnabled() const override { return true; }

 private:
#if V8_MAJOR_VERSION > 12 || (V8_MAJOR_VERSION == 12 && V8_MINOR_VERSION >= 9)
  using Place = const v8::SourceLocation&;
  void PostTaskImpl(Task task, Place /*from*/) override { Add(std::move(task), 0); }
  void PostNonNestableTaskImpl(Task task, Place /*from*/) override { Add(std::move(task), 0); }
  void PostDelayedTaskImpl(Task task, double seconds, Place /*from*/) override {
    Add(std::move(task), seconds);
  }
  void PostNonNestableDelayedTaskImpl(Task task, double seconds, Place /*from*/) override {
    Add(std::move(task), seconds);
  }
#else
  void PostTask(Task task) override { Add(std::move(task), 0); }
  void PostNonNestableTask(Task task) override { Add(std::move(task), 0); }
  void PostDelayedTask(Task task, double seconds) override { Add(std::move(task), seconds); }
  void PostNonNestableDelayedTask(Task task, double seconds) override {
    Add(std::move(task), seconds);
  }
  void PostIdleTask(std::unique_ptr<v8::IdleTask> /*task*/) override {}
#endif

  void Add(Task task, double seconds);

  std::mutex mutex_;  // No task runs or is destroyed under it.
  std::multimap<Clock::time_point, Task> tasks_;
  std::function<void()> wake_;
  bool closed_ = false;
};

}  // namespace bridge::engine

#endif  // RUNTIME_ENGINE_TASK_QUEUE_H_
