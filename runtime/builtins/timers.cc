#include <map>

#include "runtime/builtins/builtins.h"

namespace bridge {
namespace {

// The event loop's timers, by the numbers that timers.js gives them. Guarded by the Locker.
class Timers final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kTimers;
  using Duration = EventLoop::Clock::duration;

  // (number, milliseconds, repeats)
  static void Start(const IsolateLock& lock, const CallInfo& info) {
    const Duration delay = std::chrono::milliseconds(info[1].As<v8::Int32>()->Value());
    Schedule(lock, info[0].As<v8::Number>()->Value(), EventLoop::Clock::now() + delay,
             info[2]->IsTrue() ? delay : Duration::zero());
  }

  static void Cancel(const IsolateLock& lock, const CallInfo& info) {
    const auto timer = lock.Get<Timers>().running_.extract(info[0].As<v8::Number>()->Value());
    if (timer) lock.realm().loop().Cancel(timer.mapped());
  }

  // The loop may go on for another runtime.
  void TearDown(const IsolateLock& lock) override {
    for (const auto& [number, timer] : running_) lock.realm().loop().Cancel(timer);
  }

 private:
  static void Schedule(const IsolateLock& lock, double number, EventLoop::Clock::time_point due,
                       Duration period) {
    const auto fire = [=](const IsolateLock& later) {
      if (later.Get<Timers>().running_.erase(number) == 0) return;
      if (period > Duration::zero()) {
        // A late tick does not move the next, and those that it has overrun are left out.
        const auto overrun = (EventLoop::Clock::now() - due) / period;
        Schedule(later, number, due + ((overrun + 1) * period), period);
      }
      CallHook(later, "fireTimer", {v8::Number::New(later.isolate(), number)});
    };
    lock.Get<Timers>().running_[number] =
        lock.realm().loop().PostAt(due, lock.realm().AsTask(fire));
  }

  std::map<double, EventLoop::TimerId> running_;
};

}  // namespace

void InstallTimers(const IsolateLock& lock, v8::Local<v8::Object> binding) {
  lock.realm().Install(lock, std::make_unique<Timers>());
  DefineFunction(lock, binding, "startTimer", AsCallback<Timers::Start>);
  DefineFunction(lock, binding, "cancelTimer", AsCallback<Timers::Cancel>);
}

}  // namespace bridge
