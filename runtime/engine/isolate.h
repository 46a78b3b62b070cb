#ifndef RUNTIME_ENGINE_ISOLATE_H_
#define RUNTIME_ENGINE_ISOLATE_H_

#include <v8.h>

#include <memory>
#include <optional>
#include <string_view>

#include "runtime/engine/task_queue.h"
#include "runtime/schedule/points.h"
#include "sanitizers/annotations.h"

namespace bridge::engine {

// Once a process. V8 stays up until it exits.
void Start(std::string_view flags);

struct DisposeIsolate {
  void operator()(v8::Isolate* isolate) const;

  std::shared_ptr<TaskQueue> tasks;
};
using OwnedIsolate = std::unique_ptr<v8::Isolate, DisposeIsolate>;

OwnedIsolate MakeIsolate();

inline TaskQueue& TasksOf(const OwnedIsolate& isolate) { return *isolate.get_deleter().tasks; }

// Makes V8 keep the calling thread's state between its Lockers. Otherwise V8 frees that state as
// each outermost one ends, and forgets its pending interrupts, so that a function which has been
// optimized in the background may never get its code. It takes the Locker unannounced as it starts
// and as it ends.
class KeptThreadState {
 public:
  explicit KeptThreadState(v8::Isolate* isolate) : locker_(isolate), unlocker_(isolate) {}

 private:
  v8::Locker locker_;
  v8::Unlocker unlocker_;
};

class Locker {
 public:
  // `to_end` is the calling thread's. It ends once a scheduler has let the thread have the Locker.
  explicit Locker(v8::Isolate* isolate, std::unique_ptr<KeptThreadState> to_end = nullptr)
      : announced_(isolate) {
    to_end.reset();
    locker_.emplace(isolate);
    // V8 14's Locker is built on futexes, inside a library that TSan cannot see.
    sanitizers::HandedOver(isolate);
    if (announced_.outermost) SchedulePoint("locker-held");
  }
  Locker(const Locker&) = delete;
  Locker& operator=(const Locker&) = delete;
  ~Locker() { sanitizers::HandOver(announced_.isolate); }

 private:
  // Tells the scheduler before V8's Locker is taken, and after it is given up.
  struct Announcement {
    explicit Announcement(v8::Isolate* isolate)
        : isolate(isolate),
          outermost(CurrentScheduler() != nullptr && !v8::Locker::IsLocked(isolate)) {
      if (!outermost) return;
      SchedulePoint("locker-entry");
      WillLock({"Locker", isolate});
    }
    Announcement(const Announcement&) = delete;
    Announcement& operator=(const Announcement&) = delete;
    ~Announcement() {
      if (!outermost) return;
      DidUnlock({"Locker", isolate});
      SchedulePoint("locker-exit");
    }

    v8::Isolate* const isolate;
    const bool outermost;
  };

  Announcement announced_;
  std::optional<v8::Locker> locker_;
};

}  // namespace bridge::engine

#endif  // RUNTIME_ENGINE_ISOLATE_H_
