#include "runtime/engine/task_queue.h"

#include <algorithm>
#include <utility>

#include "sanitizers/annotations.h"

namespace bridge::engine {

// V8 passes the queue to its own threads out of TSan's sight.
TaskQueue::TaskQueue() { sanitizers::HandOver(this); }
TaskQueue::~TaskQueue() { sanitizers::HandedOver(this); }

void TaskQueue::SetWaker(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  wake_ = std::move(wake);
  if (!tasks_.empty()) wake_();
}

void TaskQueue::Add(Task task, double seconds) {
  // Atomics.waitAsync takes any timeout, and the clock counts only some centuries.
  constexpr double kLongestDelay = 1e9;
  const std::chrono::duration<double> delay(std::min(seconds, kLongestDelay));
  sanitizers::HandedOver(this);
  {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    tasks_.emplace(Clock::now() + std::chrono::ceil<Clock::duration>(delay), std::move(task));
    if (wake_) wake_();
  }
  sanitizers::HandOver(this);
}

TaskQueue::Task TaskQueue::TakeDue() {
  const std::lock_guard lock(mutex_);
  if (tasks_.empty() || tasks_.begin()->first > Clock::now()) return nullptr;
  return std::move(tasks_.extract(tasks_.begin()).mapped());
}

std::optional<TaskQueue::Clock::time_point> TaskQueue::NextDue() {
  const std::lock_guard lock(mutex_);
  return tasks_.empty() ? std::nullopt : std::optional(tasks_.begin()->first);
}

void TaskQueue::Close() {
  decltype(tasks_) dropped;
  std::function<void()> wake;
  const std::lock_guard lock(mutex_);
  closed_ = true;
  dropped.swap(tasks_);
  wake.swap(wake_);
}

}  // namespace bridge::engine
