#include "runtime/threading/event_loop.h"

#include <algorithm>

#include "runtime/objc/retained.h"
#include "runtime/threading/thread_cleanup.h"

namespace bridge {
namespace {

// The runtimes own the loop. This only lets the next one on the thread find it.
const PerThread<std::weak_ptr<EventLoop>> kThreadLoop("event-loop");

}  // namespace

std::shared_ptr<EventLoop> EventLoop::OfThisThread() {
  if (objc::IsMainThread()) {
    // Never destroyed, as the main queue may still hold announcements for it.
    static const auto* const main_loop = new auto(std::make_shared<EventLoop>(true));
    return *main_loop;
  }
  std::shared_ptr<EventLoop> loop = kThreadLoop.Get().lock();
  if (loop == nullptr) kThreadLoop.Get() = loop = std::make_shared<EventLoop>(false);
  return loop;
}

void EventLoop::Post(Task task) { Enqueue(Guard(mutex_), std::move(task)); }

void EventLoop::Enqueue(const Guard& /*guard*/, Task task) {
  ready_.push_back(std::move(task));
  if (on_main_queue_) {
    dispatch_async_f(dispatch_get_main_queue(), this,
                     [](void* loop) { static_cast<EventLoop*>(loop)->RunOneTask(); });
  } else {
    posted_.notify_one();
  }
}

EventLoop::TimerId EventLoop::PostAt(Clock::time_point due, Task task, Awaited awaited) {
  const Guard guard(mutex_);
  const TimerId timer = {due, ++timers_made_};
  if (due <= Clock::now()) {
    Enqueue(guard, std::move(task));
  } else {
    timers_.emplace(timer, Timer{std::move(task), awaited});
    if (awaited == Awaited::kYes) ++holds_;
    ArmMainQueueTimer(guard);
    posted_.notify_one();
  }
  return timer;
}

void EventLoop::Cancel(TimerId timer) {
  decltype(timers_)::node_type cancelled;
  const Guard guard(mutex_);
  cancelled = timers_.extract(timer);
  // The loop may be waiting for this timer alone.
  if (cancelled && cancelled.mapped().awaited == Awaited::kYes && --holds_ == 0)
    Enqueue(guard, [] {});
}

EventLoop::Hold EventLoop::KeepBusy() {
  const Guard guard(mutex_);
  ++holds_;
  return {this, [loop = shared_from_this()](void* /*self*/) {
            const Guard releasing(loop->mutex_);
            if (--loop->holds_ == 0) loop->Enqueue(releasing, [] {});
          }};
}

void EventLoop::EnqueueDueTimers() {
  const Guard guard(mutex_);
  if (timers_.empty()) return;
  const Clock::time_point now = Clock::now();
  while (!timers_.empty() && timers_.begin()->first.first <= now) {
    Timer timer = std::move(timers_.extract(timers_.begin()).mapped());
    if (timer.awaited == Awaited::kYes) --holds_;
    Enqueue(guard, std::move(timer.task));
  }
  ArmMainQueueTimer(guard);
}

void EventLoop::ArmMainQueueTimer(const Guard& /*guard*/) {
  if (!on_main_queue_ || timers_.empty()) return;
  if (main_queue_timer_ == nullptr) {
    main_queue_timer_ =
        dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_main_queue());
    dispatch_set_context(main_queue_timer_, this);
    dispatch_source_set_event_handler_f(
        main_queue_timer_, [](void* loop) { static_cast<EventLoop*>(loop)->EnqueueDueTimers(); });
    dispatch_resume(main_queue_timer_);
  }
  const std::chrono::nanoseconds delay = timers_.begin()->first.first - Clock::now();
  dispatch_source_set_timer(main_queue_timer_, dispatch_time(DISPATCH_TIME_NOW, delay.count()),
                            DISPATCH_TIME_FOREVER, 0);
}

bool EventLoop::RunOneTask() {
  Guard guard(mutex_);
  if (ready_.empty()) return false;
  Task task = std::move(ready_.front());
  ready_.pop_front();
  guard.unlock();
  const objc::AutoreleasePool pool;
  std::exchange(task, nullptr)();
  return true;
}

bool EventLoop::RunRound() {
  EnqueueDueTimers();
  if (on_main_queue_) return objc::RunLoopOnce(objc::Waiting::kNever);
  objc::RunLoopOnce(objc::Waiting::kNever);
  return RunOneTask();
}

void EventLoop::RunReadyTasks() {
  while (RunRound()) {
  }
}

void EventLoop::WaitForTask() {
  // Only this thread schedules its NSTimers, so none can be added while it waits.
  constexpr Clock::duration kLongestWait = std::chrono::hours(1);
  const std::chrono::duration<double> patience(
      std::min(objc::SecondsToNextTimer(), std::chrono::duration<double>(kLongestWait).count()));
  Clock::time_point until = Clock::now() + std::chrono::ceil<Clock::duration>(patience);
  Guard guard(mutex_);
  if (!timers_.empty()) until = std::min(until, timers_.begin()->first.first);
  if (ready_.empty()) posted_.wait_until(guard, until);
}

bool EventLoop::IsIdle() {
  const Guard guard(mutex_);
  return ready_.empty() && holds_ == 0;
}

void EventLoop::RunUntilIdle(const std::function<bool()>& stop) {
  while (!stop()) {
    if (RunRound()) continue;
    // Foundation makes a delay of zero this long, and such a timer counts as due.
    constexpr double kLeastDelay = 1e-4;
    if (objc::SecondsToNextTimer() <= kLeastDelay) continue;
    if (IsIdle() || stop()) return;
    if (on_main_queue_) {
      objc::RunLoopOnce(objc::Waiting::kUntilThereIsWork);
    } else {
      WaitForTask();
    }
  }
}

}  // namespace bridge
