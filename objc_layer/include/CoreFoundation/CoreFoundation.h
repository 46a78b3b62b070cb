#ifndef OBJC_LAYER_INCLUDE_COREFOUNDATION_COREFOUNDATION_H_
#define OBJC_LAYER_INCLUDE_COREFOUNDATION_COREFOUNDATION_H_

// The few names of CoreFoundation that the layer has. Every CF object is an Objective-C object.

#include <objc/objc.h>

typedef const void* CFTypeRef;
typedef const struct __CFString* CFStringRef;
typedef CFStringRef CFRunLoopMode;
typedef double CFTimeInterval;
typedef long CFIndex;
typedef unsigned char Boolean;

OBJC_EXPORT CFTypeRef CFRetain(CFTypeRef object);
OBJC_EXPORT void CFRelease(CFTypeRef object);
OBJC_EXPORT CFIndex CFGetRetainCount(CFTypeRef object);

typedef int32_t CFRunLoopRunResult;
enum {
  kCFRunLoopRunFinished = 1,
  kCFRunLoopRunStopped = 2,
  kCFRunLoopRunTimedOut = 3,
  kCFRunLoopRunHandledSource = 4
};

OBJC_EXPORT const CFRunLoopMode kCFRunLoopDefaultMode;

// It fires the thread's timers. The main dispatch queue is the only source, so on any other thread
// it finishes once no timer is left.
OBJC_EXPORT CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode mode, CFTimeInterval seconds,
                                                  Boolean return_after_source);

typedef struct __CFRunLoop* CFRunLoopRef;
typedef CFTimeInterval CFAbsoluteTime;
OBJC_EXPORT CFRunLoopRef CFRunLoopGetCurrent(void);
OBJC_EXPORT CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);

// 0 if there is no timer. It knows only of the calling thread's loop, as that last ran.
OBJC_EXPORT CFAbsoluteTime CFRunLoopGetNextTimerFireDate(CFRunLoopRef loop, CFRunLoopMode mode);

#endif  // OBJC_LAYER_INCLUDE_COREFOUNDATION_COREFOUNDATION_H_
