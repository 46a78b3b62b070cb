// Dispatch sources. In a case, libdispatch is told neither of a timer source's times nor of its
// handlers, and the WorkScheduler fires it. Any other source is libdispatch's, and runs freely.

#include "project/hooks/source_hooks.h"

#include <Block.h>
#import <Foundation/Foundation.h>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include "project/hooks/work_scheduler.h"

namespace bridgefuzz::hooks {
namespace {

// It retains its source and its queue until it ends. Only threads that the scheduler controls use
// one, in turn, so TSan is shown none of it.
struct TimerSource {
  dispatch_source_t source = nullptr;
  dispatch_queue_t queue = nullptr;
  dispatch_block_t on_event = nullptr;
  dispatch_block_t on_cancel = nullptr;
  int suspensions = 1;
  bool activated = false;
  bool cancelled = false;
  Delay next = {};
  Delay interval = {};
};

struct Sources {
  std::mutex mutex;
  std::list<TimerSource> timers;
  std::list<TimerSource> abandoned;
  std::map<void*, dispatch_queue_t> queues_of_others;  // An entry outlives its source.
};

Sources& TheSources() {
  static auto* const sources = new Sources;
  return *sources;
}

template <typename Work>
auto WithSources(Work work) {
  const sanitizers::Unseen unseen;
  const std::scoped_lock lock(TheSources().mutex);
  return work(TheSources());
}

// Calls `change` under the lock, if the object is a timer source, and returns that or null.
TimerSource* Change(void* object, const std::function<void(TimerSource&)>& change) {
  return WithSources([&](Sources& sources) -> TimerSource* {
    const auto found = std::ranges::find(sources.timers, object, &TimerSource::source);
    if (found == sources.timers.end()) return nullptr;
    change(*found);
    return &*found;
  });
}

void Arm(TimerSource* timer) {
  WorkScheduler& scheduler = WorkScheduler::Get();
  scheduler.Cancel(timer);
  const TimerSource now = WithSources([timer](Sources& /*sources*/) { return *timer; });
  if (now.cancelled || now.suspensions > 0 || !now.next) return;
  const dispatch_block_t fire = ^{
    const dispatch_block_t handler = WithSources([timer](Sources& /*sources*/) {
      timer->next = timer->interval;
      return Block_copy(timer->on_event);
    });
    Arm(timer);
    if (handler == nullptr) return;
    handler();
    Block_release(handler);
  };
  scheduler.Submit({.queue = now.queue, .block = fire, .after_delay = now.next, .owner = timer});
}

void SetHandler(dispatch_source_t source, dispatch_block_t handler,
                dispatch_block_t TimerSource::* slot,
                decltype(dispatch_source_set_event_handler)* set) {
  __block dispatch_block_t swapped = Block_copy(handler);
  dispatch_block_t* const place = &swapped;
  if (Change(source, [=](TimerSource& timer) { std::swap(timer.*slot, *place); }) == nullptr) {
    dispatch_queue_t queue =
        WithSources([source](Sources& sources) { return sources.queues_of_others[source]; });
    const void* const token = source;
    const dispatch_block_t own = swapped;
    const dispatch_block_t ordered = ^{
      sanitizers::HandedOver(token);
      Route(queue, false).Run(own);
    };
    WorkScheduler::Get().NoteRunningFreely(true);
    sanitizers::HandOver(token);
    set(source, handler == nullptr ? handler : ordered);
  }
  Block_release(swapped);
}

}  // namespace

bool NoteSourceSuspension(void* object, int change) {
  TimerSource* timer = Change(object, [change](TimerSource& changed) {
    changed.suspensions += change;
    changed.activated |= change < 0;
  });
  if (timer == nullptr) sanitizers::HandOver(object);
  if (timer != nullptr) Arm(timer);
  return timer != nullptr;
}

bool EndReleasedSources() {
  std::list<TimerSource> ended;
  WithSources([&ended](Sources& sources) {
    const auto found = std::ranges::find_if(sources.timers, [](const TimerSource& timer) {
      return [reinterpret_cast<id>(timer.source) retainCount] == 1;
    });
    if (found != sources.timers.end()) ended.splice(ended.end(), sources.timers, found);
  });
  for (const TimerSource& timer : ended) {
    WorkScheduler::Get().Cancel(&timer);
    @autoreleasepool {
      Block_release(timer.on_event);
      Block_release(timer.on_cancel);
    }
    dispatch_release(timer.source);
    dispatch_release(timer.queue);
  }
  return !ended.empty();
}

void AbandonSources() {
  WithSources(
      [](Sources& sources) { sources.abandoned.splice(sources.abandoned.end(), sources.timers); });
}

// NOLINTBEGIN(readability-identifier-naming): CMakeLists.txt spells these names.
extern "C" {

dispatch_source_t bridgefuzz_dispatch_source_create(dispatch_source_type_t type, uintptr_t handle,
                                                    uintptr_t mask, dispatch_queue_t queue) {
  dispatch_source_t source = dispatch_source_create(type, handle, mask, queue);
  if (queue == nullptr) queue = dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0);
  WithSources([&](Sources& sources) {
    if (source == nullptr || type != DISPATCH_SOURCE_TYPE_TIMER || !WorkScheduler::Controls()) {
      sources.queues_of_others[source] = queue;
      return;
    }
    sources.queues_of_others.erase(source);
    dispatch_retain(source);
    dispatch_retain(queue);
    sources.timers.push_back({source, queue});
  });
  return source;
}

void bridgefuzz_dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start,
                                          uint64_t interval, uint64_t leeway) {
  TimerSource* timer = Change(source, [=](TimerSource& changed) {
    changed.next = DelayUntil(start);
    changed.interval = interval >= INT64_MAX ? std::nullopt : Delay(interval / NSEC_PER_MSEC);
  });
  if (timer != nullptr) return Arm(timer);
  sanitizers::HandOver(source);
  dispatch_source_set_timer(source, start, interval, leeway);
}

void bridgefuzz_dispatch_source_set_event_handler(dispatch_source_t source,
                                                  dispatch_block_t handler) {
  SetHandler(source, handler, &TimerSource::on_event, dispatch_source_set_event_handler);
}

void bridgefuzz_dispatch_source_set_cancel_handler(dispatch_source_t source,
                                                   dispatch_block_t handler) {
  SetHandler(source, handler, &TimerSource::on_cancel, dispatch_source_set_cancel_handler);
}

void bridgefuzz_dispatch_source_set_event_handler_f(dispatch_source_t source,
                                                    dispatch_function_t handler) {
  void* const unretained = source;
  const dispatch_block_t block = ^{
    handler(dispatch_get_context(static_cast<dispatch_source_t>(unretained)));
  };
  bridgefuzz_dispatch_source_set_event_handler(source,
                                               handler == nullptr ? dispatch_block_t() : block);
}

void bridgefuzz_dispatch_activate(dispatch_queue_t object) {
  bool activates = true;
  Change(object, [&activates](const TimerSource& timer) { activates = !timer.activated; });
  if (activates) NoteSourceSuspension(object, -1);
  dispatch_activate(object);
}

void bridgefuzz_dispatch_source_cancel(dispatch_source_t source) {
  sanitizers::HandOver(source);
  dispatch_source_cancel(source);
  TimerSource before;
  TimerSource* timer = Change(source, [&before](TimerSource& changed) {
    before = changed;
    changed.cancelled = true;
    changed.on_event = changed.on_cancel = nullptr;
  });
  if (timer == nullptr || before.cancelled) return;
  Arm(timer);
  // The source's queue lets go of both handlers.
  const dispatch_block_t on_event = before.on_event;
  const dispatch_block_t on_cancel = before.on_cancel;
  const dispatch_block_t finish = ^{
    if (on_cancel != nullptr) on_cancel();
    (void)on_event;
  };
  WorkScheduler::Get().Submit({before.queue, finish});
  Block_release(on_event);
  Block_release(on_cancel);
}
}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace bridgefuzz::hooks
