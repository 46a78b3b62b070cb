// On macOS, TSan sees @synchronized and the mutexes inside Foundation's locks. On Linux it is told
// to pass over every call from libobjc and GNUstep, so the layer reports that order itself.

#include "objc_layer/locks.h"

#import <Foundation/NSLock.h>
#include <objc/objc-sync.h>

#include "objc_layer/gnu_runtime.h"
#include "objc_layer/sanitizers.h"

namespace objc_layer {
namespace {

enum class Effect : uint8_t { kLocks, kMayLock, kUnlocks, kWaits };

// One instance for each method that it wraps. The widest of them takes a date and gives a BOOL.
template <typename Lock, Effect kEffect, bool kTakesDate>
struct Wrapper {
  static void Install(SEL selector) {
    Method method = class_getInstanceMethod([Lock class], selector);
    original = reinterpret_cast<decltype(original)>(
        reinterpret_cast<void*>(method_getImplementation(method)));
    method_setImplementation(method, reinterpret_cast<IMP>(reinterpret_cast<void*>(Call)));
  }

  static BOOL Call(id self, SEL selector, NSDate* date) {
    if (kEffect == Effect::kUnlocks || kEffect == Effect::kWaits) __tsan_release(self);
    const BOOL result = original(self, selector, date);
    if (kEffect == Effect::kMayLock ? result : kEffect != Effect::kUnlocks) __tsan_acquire(self);
    return result;
  }

  static inline BOOL (*original)(id, SEL, NSDate*);
};

template <typename Lock>
void WrapLocking() {
  Wrapper<Lock, Effect::kLocks, false>::Install(@selector(lock));
  Wrapper<Lock, Effect::kMayLock, false>::Install(@selector(tryLock));
  Wrapper<Lock, Effect::kMayLock, true>::Install(@selector(lockBeforeDate:));
  Wrapper<Lock, Effect::kUnlocks, false>::Install(@selector(unlock));
}

}  // namespace

// GNUstep builds NSConditionLock, and its queues and threads, on these three.
void StartLocks() {
  if (__tsan_acquire == nullptr) return;
  WrapLocking<NSLock>();
  WrapLocking<NSRecursiveLock>();
  WrapLocking<NSCondition>();
  Wrapper<NSCondition, Effect::kWaits, false>::Install(@selector(wait));
  Wrapper<NSCondition, Effect::kWaits, true>::Install(@selector(waitUntilDate:));
}

}  // namespace objc_layer

int objc_sync_enter(id object) {
  const int result = DISPLACED(objc_sync_enter)(object);
  if (object != nil) objc_layer::Acquired(object);
  return result;
}

int objc_sync_exit(id object) {
  if (object != nil) objc_layer::Releasing(object);
  return DISPLACED(objc_sync_exit)(object);
}
