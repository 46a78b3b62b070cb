#include "runtime/threading/event_loop.h"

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

EventLoop::TimerId EventLoop::PostAfter(Clock::duration delay, Task task) {
  const Guard guard(mutex_);
  const TimerId timer = {Clock::now() + delay, ++timers_made_};
  if (delay <= Clock::duration::zero()) {
    Enqueue(guard, std::move(task));
  } else {
    timers_.emplace(timer, std::move(task));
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
  if (cancelled && timers_.empty()) Enqueue(guard, [] {});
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
    Enqueue(guard, std::move(timers_.extract(timers_.begin()).mapped()));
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
  return on_main_queue_ ? objc::RunMainQueue(objc::Waiting::kNever) : RunOneTask();
}

void EventLoop::RunReadyTasks() {
  while (RunRound()) {
  }
}

void EventLoop::WaitForTask() {
  Guard guard(mutex_);
  posted_.wait(guard, [this] { return !ready_.empty() || !timers_.empty(); });
}

void EventLoop::RunUntilIdle(const std::function<bool()>& stop) {
  while (!stop()) {
    if (RunRound()) continue;
    Guard guard(mutex_);
    if (ready_.empty() && timers_.empty() && holds_ == 0) return;
    if (on_main_queue_) {
      guard.unlock();
      objc::RunMainQueue(objc::Waiting::kUntilThereIsWork);
    } else if (ready_.empty() && timers_.empty()) {
      posted_.wait(guard);
    } else if (ready_.empty()) {
      posted_.wait_until(guard, Clock::time_point(timers_.begin()->first.first));
    }
  }
}

}  // namespace bridge
