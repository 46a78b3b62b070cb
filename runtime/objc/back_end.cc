#include "runtime/objc/back_end.h"

#include <pthread.h>

#include <cmath>

#include "runtime/objc/retained.h"

// Declared here so that this file needs neither the frameworks' headers nor Darwin's <pthread.h>.
// NOLINTBEGIN(readability-identifier-naming): Apple's names.
extern "C" {
extern const void* const kCFRunLoopDefaultMode;
int32_t CFRunLoopRunInMode(const void* mode, double seconds, unsigned char return_after_source);
void* CFRunLoopGetCurrent();
double CFRunLoopGetNextTimerFireDate(void* loop, const void* mode);
double CFAbsoluteTimeGetCurrent();
int pthread_main_np();
void* pthread_get_stackaddr_np(pthread_t thread);
size_t pthread_get_stacksize_np(pthread_t thread);
}
// NOLINTEND(readability-identifier-naming)

namespace bridge::objc {

void InitializeBackEnd() {
  const AutoreleasePool pool;
  SendToClass<"NSThread", "currentThread">();
}

bool IsBlock(id object) { return IsA<"NSBlock">(object); }

bool RunLoopOnce(Waiting waiting) {
  constexpr int32_t kHandledSource = 4;  // kCFRunLoopRunHandledSource
  constexpr double kForever = 1e10;
  const AutoreleasePool pool;
  return CFRunLoopRunInMode(kCFRunLoopDefaultMode, waiting == Waiting::kNever ? 0 : kForever, 1) ==
         kHandledSource;
}

double SecondsToNextTimer() {
  const AutoreleasePool pool;
  const double date = CFRunLoopGetNextTimerFireDate(CFRunLoopGetCurrent(), kCFRunLoopDefaultMode);
  return date == 0 ? HUGE_VAL : date - CFAbsoluteTimeGetCurrent();
}

bool IsMainThread() { return pthread_main_np() != 0; }

uintptr_t StackEnd() {
  return reinterpret_cast<uintptr_t>(pthread_get_stackaddr_np(pthread_self())) -
         pthread_get_stacksize_np(pthread_self());
}

}  // namespace bridge::objc
