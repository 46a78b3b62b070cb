// A run loop's timers and delayed messages become timers of the WorkScheduler, on the main queue.
// Operation queues and threads stay Foundation's, and run freely.

#include "project/hooks/foundation_hooks.h"

#import <Foundation/Foundation.h>
#include <dlfcn.h>
#include <objc/runtime.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "project/hooks/dispatch_hooks.h"

namespace bridgefuzz::hooks {
namespace {

// Calls `Hook`, and the method that it replaced unless `Hook` says that it has done the work.
// Foundation's own calls are left alone.
template <auto Hook>
struct Replacement;

bool IsInProject(const void* address) {
  Dl_info own = {};
  Dl_info other = {};
  return dladdr(reinterpret_cast<void*>(&InstallFoundationHooks), &own) != 0 &&
         dladdr(address, &other) != 0 && own.dli_fbase == other.dli_fbase;
}

template <typename... Arguments, bool (*Hook)(id, Arguments...)>
struct Replacement<Hook> {
  // One for each method that has this hook.
  template <int Number>
  static inline IMP original = nullptr;

  // An IMP has whatever C++ type its author gave it, which the calling convention does not see.
  template <int Number, typename... More>
  [[clang::no_sanitize("function")]] static void Call(id self, SEL selector, Arguments... arguments,
                                                      More... more) {
    if (IsInProject(__builtin_return_address(0)) && Hook(self, arguments...)) return;
    // The method may end by jumping to another with a hook, which must then see the real caller.
    [[clang::musttail]] return reinterpret_cast<void (*)(id, SEL, Arguments..., More...)>(
        reinterpret_cast<void*>(original<Number>))(self, selector, arguments..., more...);
  }

  // `More` are the method's further parameters, which the hook does not need.
  template <int Number = 0, typename... More>
  static void Install(Class cls, const char* name) {
    SEL selector = sel_registerName(name);
    Method method = class_getInstanceMethod(cls, selector);
    if (method == nullptr) return;
    original<Number> = method_getImplementation(method);
    class_replaceMethod(cls, selector,
                        reinterpret_cast<IMP>(reinterpret_cast<void*>(Call<Number, More...>)),
                        method_getTypeEncoding(method));
  }
};

void After(NSTimeInterval seconds, const void* owner, dispatch_block_t block) {
  constexpr double kYears = 1e9;
  const Delay delay(std::llround(1000 * std::clamp(std::isnan(seconds) ? 0 : seconds, 0., kYears)));
  WorkScheduler::Get().Submit(
      {.queue = dispatch_get_main_queue(), .block = block, .after_delay = delay, .owner = owner});
}

// ---- NSTimer ----

void Schedule(NSTimer* timer, NSTimeInterval seconds) {
  After(seconds, timer, ^{
    if (![timer isValid]) return;
    [timer fire];
    if ([timer isValid]) Schedule(timer, [timer timeInterval]);
  });
}

bool AddTimer(id /*run_loop*/, NSTimer* timer) {
  if (!WorkScheduler::Controls()) return false;
  WorkScheduler::Get().Cancel(timer);  // It may be added in several modes.
  Schedule(timer, [[timer fireDate] timeIntervalSinceNow]);
  return true;
}

bool Invalidate(id timer) {
  WorkScheduler::Get().Cancel([[timer retain] autorelease]);
  return false;
}

template <typename... Arguments>
NSTimer* (*original_scheduled_timer)(Class, SEL, NSTimeInterval, Arguments...) = nullptr;

// In place of +scheduledTimerWith…, which is +timerWith… and -addTimer:forMode:.
template <typename... Arguments>
[[clang::no_sanitize("function")]] NSTimer* ScheduledTimer(Class cls, SEL selector,
                                                           NSTimeInterval seconds,
                                                           Arguments... arguments) {
  if (!IsInProject(__builtin_return_address(0))) {
    return original_scheduled_timer<Arguments...>(cls, selector, seconds, arguments...);
  }
  const std::string name = std::string(sel_getName(selector)).replace(0, strlen("scheduledT"), "t");
  SEL plain = sel_registerName(name.c_str());
  NSTimer* timer = reinterpret_cast<NSTimer* (*)(Class, SEL, NSTimeInterval, Arguments...)>(
      reinterpret_cast<void*>([cls methodForSelector:plain]))(cls, plain, seconds, arguments...);
  [[NSRunLoop currentRunLoop] addTimer:timer forMode:NSDefaultRunLoopMode];
  return timer;
}

template <typename... Arguments>
void ReplaceScheduledTimer(const std::string& rest) {
  if (![NSTimer respondsToSelector:sel_registerName(("timerWithTimeInterval:" + rest).c_str())])
    return;
  SEL selector = sel_registerName(("scheduledTimerWithTimeInterval:" + rest).c_str());
  original_scheduled_timer<Arguments...> =
      reinterpret_cast<decltype(&ScheduledTimer<Arguments...>)>(
          reinterpret_cast<void*>([NSTimer methodForSelector:selector]));
  class_replaceMethod(object_getClass([NSTimer class]), selector,
                      reinterpret_cast<IMP>(reinterpret_cast<void*>(ScheduledTimer<Arguments...>)),
                      method_getTypeEncoding(class_getClassMethod([NSTimer class], selector)));
}

// ---- performSelector: ----

struct DelayedMessage {
  id target;
  SEL selector;
  id argument;
};

// Calls `work` with those that have not been sent. A task retains the objects of each.
void WithDelayedMessages(const std::function<void(std::list<DelayedMessage>&)>& work) {
  static auto* const mutex = new std::mutex;
  static auto* const messages = new std::list<DelayedMessage>;
  const sanitizers::Unseen unseen;
  const std::scoped_lock lock(*mutex);
  work(*messages);
}

bool PerformAfterDelay(id target, SEL selector, id argument, NSTimeInterval seconds) {
  if (!WorkScheduler::Controls()) return false;
  const DelayedMessage* message = nullptr;
  WithDelayedMessages([&](auto& all) { message = &all.emplace_back(target, selector, argument); });
  After(seconds, message, ^{
    WithDelayedMessages([message](auto& all) {
      all.remove_if([message](const DelayedMessage& other) { return &other == message; });
    });
    [target performSelector:selector withObject:argument];
  });
  return true;
}

bool CancelMessages(id target, const std::function<bool(const DelayedMessage&)>& matches) {
  std::list<DelayedMessage> taken;
  WithDelayedMessages([&](auto& all) {
    for (auto next = all.begin(); next != all.end();) {
      if (const auto one = next++; one->target == target) taken.splice(taken.end(), all, one);
    }
  });
  taken.remove_if([&matches](const DelayedMessage& message) {
    if (!matches(message)) return false;
    WorkScheduler::Get().Cancel(&message);
    return true;
  });
  WithDelayedMessages([&taken](auto& all) { all.splice(all.end(), taken); });
  return WorkScheduler::Controls();
}

bool CancelAllMessages(id /*cls*/, id target) {
  return CancelMessages(target, [](const DelayedMessage& /*message*/) { return true; });
}

bool CancelMessage(id /*cls*/, id target, SEL selector, id argument) {
  return CancelMessages(target, [&](const DelayedMessage& message) {
    return sel_isEqual(message.selector, selector) &&
           (message.argument == argument || [message.argument isEqual:argument]);
  });
}

bool PerformOnMainThread(id target, SEL selector, id argument, BOOL waits) {
  const dispatch_block_t send = ^{
    [target performSelector:selector withObject:argument];
  };
  if (waits && [NSThread isMainThread]) return false;
  (waits ? RunNow : Submit)({dispatch_get_main_queue(), send});
  return true;
}

bool PerformInBackground(id target, SEL selector, id argument) {
  const dispatch_block_t send = ^{
    [target performSelector:selector withObject:argument];
  };
  Submit({dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0), send});
  return true;
}

// ---- What no line can wait for ----

std::mutex busy_queues_mutex;

// Those that have been given an operation since the last line ended, each retained.
std::vector<NSOperationQueue*>& BusyQueues() {
  static auto* const queues = new std::vector<NSOperationQueue*>;
  return *queues;
}

bool AddOperation(id queue) {
  WorkScheduler::Get().NoteRunningFreely();
  if (!WorkScheduler::Controls() || queue == [NSOperationQueue mainQueue]) return false;
  [queue retain];
  const sanitizers::Unseen unseen;
  const std::scoped_lock lock(busy_queues_mutex);
  BusyQueues().push_back(queue);
  return false;
}

bool StartThread(id /*thread*/) {
  WorkScheduler::Get().NoteRunningFreely(true);
  return false;
}

}  // namespace

void AwaitOperations() {
  std::vector<NSOperationQueue*> queues;
  {
    const sanitizers::Unseen unseen;
    const std::scoped_lock lock(busy_queues_mutex);
    queues = std::exchange(BusyQueues(), {});
    // An operation may depend on one that a later line adds, so this gives up.
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    for (NSOperationQueue* queue : queues) {
      while (![queue isSuspended] && [queue operationCount] > 0 &&
             std::chrono::steady_clock::now() < deadline)
        std::this_thread::yield();
    }
  }
  for (NSOperationQueue* queue : queues) [queue release];
}

void InstallFoundationHooks() {
  Replacement<AddTimer>::Install<0, id>([NSRunLoop class], "addTimer:forMode:");
  Replacement<Invalidate>::Install([NSTimer class], "invalidate");
  ReplaceScheduledTimer<id, SEL, id, BOOL>("target:selector:userInfo:repeats:");
  ReplaceScheduledTimer<id, BOOL>("invocation:repeats:");
  ReplaceScheduledTimer<BOOL, id>("repeats:block:");

  Class root = [NSObject class];
  Replacement<PerformAfterDelay>::Install(root, "performSelector:withObject:afterDelay:");
  Replacement<PerformAfterDelay>::Install<1, id>(root,
                                                 "performSelector:withObject:afterDelay:inModes:");
  Replacement<CancelAllMessages>::Install(object_getClass(root),
                                          "cancelPreviousPerformRequestsWithTarget:");
  Replacement<CancelMessage>::Install(object_getClass(root),
                                      "cancelPreviousPerformRequestsWithTarget:selector:object:");
  Replacement<PerformOnMainThread>::Install(
      root, "performSelectorOnMainThread:withObject:waitUntilDone:");
  Replacement<PerformOnMainThread>::Install<1, id>(
      root, "performSelectorOnMainThread:withObject:waitUntilDone:modes:");
  Replacement<PerformInBackground>::Install(root, "performSelectorInBackground:withObject:");

  Class queue = [NSOperationQueue class];
  Replacement<AddOperation>::Install<0, id>(queue, "addOperation:");
  Replacement<AddOperation>::Install<1, id>(queue, "addOperationWithBlock:");
  Replacement<AddOperation>::Install<2, id, BOOL>(queue, "addOperations:waitUntilFinished:");

  Class thread = [NSThread class];
  Replacement<StartThread>::Install(thread, "start");
  Replacement<StartThread>::Install<1, id>(object_getClass(thread), "detachNewThreadWithBlock:");
  Replacement<StartThread>::Install<2, SEL, id, id>(object_getClass(thread),
                                                    "detachNewThreadSelector:toTarget:withObject:");
}

}  // namespace bridgefuzz::hooks
