#include <map>

#include "runtime/builtins/builtins.h"

namespace bridge {
namespace {

// The event loop's timers, by the numbers that timers.js gives them. Guarded by the Locker.
class Timers final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kTimers;

  static void Start(const IsolateLock& lock, const CallInfo& info) {
    const double number = info[0].As<v8::Number>()->Value();
    const std::chrono::milliseconds delay(info[1].As<v8::Int32>()->Value());
    lock.Get<Timers>().running_[number] =
        lock.realm().loop().PostAfter(delay, lock.realm().AsTask([number](const IsolateLock& due) {
          if (due.Get<Timers>().running_.erase(number) == 0) return;
          CallHook(due, "fireTimer", {v8::Number::New(due.isolate(), number)});
        }));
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
  std::map<double, EventLoop::TimerId> running_;
};

}  // namespace

void InstallTimers(const IsolateLock& lock, v8::Local<v8::Object> binding) {
  lock.realm().Install(lock, std::make_unique<Timers>());
  DefineFunction(lock, binding, "startTimer", AsCallback<Timers::Start>);
  DefineFunction(lock, binding, "cancelTimer", AsCallback<Timers::Cancel>);
}

}  // namespace bridge
