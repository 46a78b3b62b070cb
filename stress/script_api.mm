// The native side of the scenarios. Whatever takes a `queue` runs there later, without the Locker.

#include "stress/script_api.h"

#import <Foundation/Foundation.h>
#include <dispatch/dispatch.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "bridges/builtin/script_api.h"
#include "sanitizers/annotations.h"
#include "stress/verdict.h"

namespace bridgefuzz::stress {
namespace {

using Answer = int (^)();

constexpr auto kRelaxed = std::memory_order_relaxed;

// Native code's hold on one thing. No -dealloc runs under its lock.
class Slot {
 public:
  void Put(id object) {
    [object retain];
    mutex_.lock();
    std::swap(object, object_);
    mutex_.unlock();
    [object release];
  }

  id Get() {
    const std::scoped_lock lock(mutex_);
    return [[object_ retain] autorelease];
  }

  bool IsEmpty() {
    const std::scoped_lock lock(mutex_);
    return object_ == nil;
  }

  std::unique_ptr<bridge::WeakObject> weak;  // Set while no other thread uses it.

 private:
  std::mutex mutex_;
  id object_ = nil;
};

std::vector<Slot> slots;
std::function<void()> note_progress;
std::atomic<int> pending_jobs;
std::atomic<int> hazards;

void Later(int queue, std::function<void()> job) {
  static const auto queues = [] {
    std::array<dispatch_queue_t, 64> made = {};
    for (dispatch_queue_t& each : made)
      each = dispatch_queue_create("native", DISPATCH_QUEUE_SERIAL);
    return made;
  }();
  ++pending_jobs;
  auto* context = new std::function<void()>(std::move(job));
  sanitizers::HandOver(context);  // Inside libdispatch.
  dispatch_async_f(queues.at(queue), context, [](void* context) {
    sanitizers::HandedOver(context);
    @autoreleasepool {
      (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(context)))();
    }
    pending_jobs.fetch_sub(1, std::memory_order_release);
  });
}

// ---- For scripts ----

void ResetSlots(int count) {
  for (Slot& slot : slots) slot.Put(nil);
  slots = std::vector<Slot>(count);
}

void Put(int slot, id object) { slots.at(slot).Put(object); }
id Get(int slot) { return slots.at(slot).Get(); }
bool IsEmpty(int slot) { return slots.at(slot).IsEmpty(); }
void PutWeak(int slot, id object) {
  slots.at(slot).weak = std::make_unique<bridge::WeakObject>(object);
}
id LoadWeak(int slot) { return static_cast<id>(slots.at(slot).weak->LoadRetained()); }

void ClearLater(int queue, int slot) {
  Later(queue, [slot] { slots.at(slot).Put(nil); });
}

// The script must keep the object alive meanwhile. The hazard is to meet another retain.
void StormLater(int queue, id object, int times) {
  Later(queue, [object, times] {
    for (int i = 0; i < times; ++i) {
      const bool crosses = [object retainCount] == 1;
      [object retain];
      if (crosses && [object retainCount] > 2) hazards.fetch_add(1, kRelaxed);
      [object release];
    }
  });
}

int Read(id value, bool is_block) {
  if (is_block) return static_cast<Answer>(value)();
  if ([value isKindOfClass:[NSArray class]]) return [[value objectAtIndex:0] intValue];
  if ([value isKindOfClass:[NSData class]]) return *static_cast<const int*>([value bytes]);
  return [[value objectForKey:@"number"] intValue];
}

// The hazard is to be the last to let go. Only an adapter tells its count.
void ReadAndClearLater(int queue, int slot, bool is_block, int expected) {
  Later(queue, [=] {
    id value = slots.at(slot).Get();
    if (value == nil) return;
    if (Read(value, is_block) != expected)
      Fail(Check::kResult, "a block or adapter gave a wrong value");
    slots.at(slot).Put(nil);
    if (!is_block && [value retainCount] == 1) hazards.fetch_add(1, kRelaxed);
  });
}

// Calls the block until its runtime refuses. The hazard is to have been answered before that.
void CallUntilRefusedLater(int queue, int slot) {
  Later(queue, [slot] {
    const auto block = static_cast<Answer>(slots.at(slot).Get());
    int calls = 0;
    while (block() != 0) ++calls;
    if (block() != 0) Fail(Check::kResult, "a script ran after its runtime had refused one");
    if (calls > 0) hazards.fetch_add(1, kRelaxed);
  });
}

int PendingJobs() { return pending_jobs.load(std::memory_order_acquire); }
int TakeHazards() { return hazards.exchange(0, kRelaxed); }
void Progress() { note_progress(); }
void FailScenario(NSString* check, NSString* rule, NSString* detail) {
  Fail([check UTF8String], [rule UTF8String], [detail UTF8String]);
}

}  // namespace

bridge::Metadata ScenarioApi(std::function<void()> on_progress) {
  note_progress = std::move(on_progress);
  return {.functions = {
              Declared("stressResetSlots", "vi", ResetSlots),
              Declared("stressPut", "vi@", Put),
              Declared("stressPutBlock", "vi@?<i@?>", Put),
              Declared("stressGet", "@i", Get),
              Declared("stressIsEmpty", "Bi", IsEmpty),
              Declared("stressPutWeak", "vi@", PutWeak),
              Declared("stressLoadWeak", "@i", LoadWeak, bridge::Ownership::kRetained),
              Declared("stressClearLater", "vii", ClearLater),
              Declared("stressStormLater", "vi@i", StormLater),
              Declared("stressReadAndClearLater", "viiBi", ReadAndClearLater),
              Declared("stressCallUntilRefusedLater", "vii", CallUntilRefusedLater),
              Declared("stressPendingJobs", "i", PendingJobs),
              Declared("stressTakeHazards", "i", TakeHazards),
              Declared("stressProgress", "v", Progress),
              Declared("stressFail", "v@@@", FailScenario),
          }};
}

}  // namespace bridgefuzz::stress
