// The little of CoreFoundation that is not the run loop. Each of its objects is Foundation's.

#import <Foundation/Foundation.h>
#include <os/log.h>

CFBooleanRef kCFBooleanTrue;
CFBooleanRef kCFBooleanFalse;
CFNullRef kCFNull;

CFTypeRef CFRetain(CFTypeRef object) { return [static_cast<id>(object) retain]; }

void CFRelease(CFTypeRef object) { [static_cast<id>(object) release]; }

CFTypeRef CFAutorelease(CFTypeRef object) { return [static_cast<id>(object) autorelease]; }

CFIndex CFGetRetainCount(CFTypeRef object) { return [static_cast<id>(object) retainCount]; }

Boolean CFEqual(CFTypeRef first, CFTypeRef second) {
  return [static_cast<id>(first) isEqual:static_cast<id>(second)];
}

CFHashCode CFHash(CFTypeRef object) { return [static_cast<id>(object) hash]; }

// Of all other objects, each class is a type.
CFTypeID CFGetTypeID(CFTypeRef object) {
  if (object == kCFBooleanTrue || object == kCFBooleanFalse) return CFBooleanGetTypeID();
  const id value = static_cast<id>(object);
  return [value isKindOfClass:[NSNumber class]] ? CFNumberGetTypeID()
                                                : reinterpret_cast<CFTypeID>([value class]);
}

CFTypeID CFBooleanGetTypeID() { return 1; }

CFTypeID CFNumberGetTypeID() { return 2; }

CFAbsoluteTime CFAbsoluteTimeGetCurrent() { return [NSDate timeIntervalSinceReferenceDate]; }

CFUUIDRef CFUUIDCreate(CFAllocatorRef /*allocator*/) { return (CFUUIDRef)[NSUUID new]; }

CFStringRef CFUUIDCreateString(CFAllocatorRef /*allocator*/, CFUUIDRef uuid) {
  return (CFStringRef)[[(NSUUID*)uuid UUIDString] retain];
}

// A constant string is an object that ignores retains and releases.
os_log_t os_log_create(const char* /*subsystem*/, const char* /*category*/) {
  return (os_log_t) @"disabled log";
}
