// The main thread's run loop, as far as it serves the main dispatch queue.

#include <CoreFoundation/CoreFoundation.h>
#import <Foundation/NSString.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <cmath>

// libdispatch's interface for CoreFoundation.
extern "C" int _dispatch_get_main_queue_handle_4CF();
extern "C" void _dispatch_main_queue_callback_4CF(void* message);

namespace objc_layer {
namespace {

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
  if (!is_main) return kCFRunLoopRunFinished;
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  do {
    if (objc_layer::ServeMainQueue(deadline - Clock::now()) && return_after_source) {
      return kCFRunLoopRunHandledSource;
    }
  } while (Clock::now() < deadline);
  return kCFRunLoopRunTimedOut;
}
