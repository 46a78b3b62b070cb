// A thread's run loop. On macOS it is one, but here CFRunLoopRunInMode and GNUstep's NSRunLoop are
// two. Both serve the timers of the default mode, and on the main thread the main dispatch queue.

#include <CoreFoundation/CoreFoundation.h>
#import <Foundation/Foundation.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <cmath>
#include <thread>
#include <utility>

#include "objc_layer/foundation/replaced.h"
#include "objc_layer/submit.h"

// libdispatch's interface for CoreFoundation.
extern "C" int _dispatch_get_main_queue_handle_4CF();
extern "C" void _dispatch_main_queue_callback_4CF(void* message);

namespace objc_layer {
namespace {

using Seconds = std::chrono::duration<double>;

// Until it is set, nothing need ask GNUstep's loop.
thread_local bool has_had_timer = false;
thread_local CFAbsoluteTime next_fire_date = 0;

// Gives the time until the next.
Seconds FireDueTimers() {
  if (!has_had_timer) return Seconds::max();
  @autoreleasepool {
    NSDate* start = [NSDate date];
    NSDate* next = nil;
    // Each call fires one at most.
    do {
      next = [[NSRunLoop currentRunLoop] limitDateForMode:NSDefaultRunLoopMode];
    } while (next != nil && [next compare:start] == NSOrderedAscending);
    next_fire_date = next != nil ? [next timeIntervalSinceReferenceDate] : 0;
    return next != nil ? Seconds([next timeIntervalSinceNow]) : Seconds::max();
  }
}

// Says whether there was any work within that time.
bool ServeMainQueue(std::chrono::duration<double, std::milli> patience) {
  pollfd handle = {.fd = _dispatch_get_main_queue_handle_4CF(), .events = POLLIN, .revents = 0};
  if (poll(&handle, 1, std::clamp<double>(std::ceil(patience.count()), 0, INT_MAX)) <= 0)
    return false;
  eventfd_t signals = 0;
  eventfd_read(handle.fd, &signals);
  @autoreleasepool {
    _dispatch_main_queue_callback_4CF(nullptr);
  }
  return true;
}

}  // namespace
}  // namespace objc_layer

const CFRunLoopMode kCFRunLoopDefaultMode = (CFRunLoopMode) @"kCFRunLoopDefaultMode";

CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode /*mode*/, CFTimeInterval seconds,
                                      Boolean return_after_source) {
  thread_local const bool is_main = pthread_main_np() != 0;
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  do {
    const objc_layer::Seconds until_timer = objc_layer::FireDueTimers();
    const auto patience = std::min<objc_layer::Seconds>(until_timer, deadline - Clock::now());
    if (!is_main) {
      if (until_timer == objc_layer::Seconds::max()) return kCFRunLoopRunFinished;
      std::this_thread::sleep_for(patience);
    } else if (objc_layer::ServeMainQueue(patience) && return_after_source) {
      return kCFRunLoopRunHandledSource;
    }
  } while (Clock::now() < deadline);
  return kCFRunLoopRunTimedOut;
}

CFRunLoopRef CFRunLoopGetCurrent() {
  return reinterpret_cast<CFRunLoopRef>(&objc_layer::next_fire_date);
}

CFAbsoluteTime CFRunLoopGetNextTimerFireDate(CFRunLoopRef loop, CFRunLoopMode /*mode*/) {
  return *reinterpret_cast<CFAbsoluteTime*>(loop);
}

@interface NSRunLoop (GNUstep)
- (void)addEvent:(void*)handle type:(RunLoopEventType)type watcher:(id)watcher forMode:(id)mode;
- (NSArray*)_timedPerformers;
@end

@implementation NSRunLoop (MainQueue)

+ (void)receivedEvent:(void*)handle
                 type:(RunLoopEventType)type
                extra:(void*)extra
              forMode:(id)mode {
  objc_layer::ServeMainQueue({});
}

- (BOOL)runMode:(NSString*)mode beforeDate:(NSDate*)date {
  static bool serves_main_queue = false;
  if (pthread_main_np() != 0 && !std::exchange(serves_main_queue, true)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GNUstep takes a descriptor as a pointer.
    [self addEvent:reinterpret_cast<void*>(_dispatch_get_main_queue_handle_4CF())
              type:ET_RDESC
           watcher:[NSRunLoop class]
           forMode:NSDefaultRunLoopMode];
  }
  return REPLACED(BOOL, [NSRunLoop class], mode, date);
}

// GNUstep takes the common modes for a mode of their own, and its loop is for one thread.
- (void)addTimer:(NSTimer*)timer forMode:(NSString*)mode {
  if ([mode isEqual:NSRunLoopCommonModes]) mode = NSDefaultRunLoopMode;
  if (self == [NSRunLoop currentRunLoop]) {
    objc_layer::has_had_timer = true;
    const CFAbsoluteTime date = [[timer fireDate] timeIntervalSinceReferenceDate];
    CFAbsoluteTime& next = objc_layer::next_fire_date;
    next = next == 0 ? date : std::min(next, date);
  } else if (self == [NSRunLoop mainRunLoop]) {
    return objc_layer::Submit(dispatch_get_main_queue(), ^{
      [self addTimer:timer forMode:mode];
    });
  }
  REPLACED(void, [NSRunLoop class], timer, mode);
}

// In GNUstep a delayed selector and its timer retain each other, so they would outlast the thread.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wobjc-missing-super-calls"  // GNUstep's method makes that call.
- (void)dealloc {
  [[self _timedPerformers] makeObjectsPerformSelector:@selector(invalidate)];
  REPLACED(void, [NSRunLoop class]);
}
#pragma clang diagnostic pop

@end

@implementation NSObject (MainQueue)

- (void)performSelector:(SEL)selector
               onThread:(NSThread*)thread
             withObject:(id)argument
          waitUntilDone:(BOOL)waits
                  modes:(NSArray*)modes {
  if (thread != [NSThread mainThread] || (waits && pthread_main_np() != 0)) {
    if ([modes containsObject:NSRunLoopCommonModes]) modes = @[ NSDefaultRunLoopMode ];
    return REPLACED(void, [NSObject class], selector, thread, argument, waits, modes);
  }
  NSConditionLock* done = waits ? [[NSConditionLock new] autorelease] : nil;
  objc_layer::Submit(dispatch_get_main_queue(), ^{
    [self performSelector:selector withObject:argument];
    [done lock];
    [done unlockWithCondition:1];
  });
  [done lockWhenCondition:1];
  [done unlock];
}

@end
