#ifndef OBJC_LAYER_INCLUDE_SDK_COREFOUNDATION_COREFOUNDATION_H_
#define OBJC_LAYER_INCLUDE_SDK_COREFOUNDATION_COREFOUNDATION_H_

// What Foundation-only code uses of CoreFoundation, beyond the layer's own needs.

#include <CoreFoundation/CFAvailability.h>
#include_next <CoreFoundation/CoreFoundation.h>
#include <MacTypes.h>
#include <dispatch/dispatch.h>
#include <libkern/OSByteOrder.h>

typedef unsigned long CFOptionFlags;
typedef unsigned long CFHashCode;
typedef unsigned long CFTypeID;
typedef const struct __CFAllocator* CFAllocatorRef;
typedef const struct __CFBoolean* CFBooleanRef;
typedef const struct __CFNull* CFNullRef;
typedef const struct __CFUUID* CFUUIDRef;

typedef struct {
  CFIndex location;
  CFIndex length;
} CFRange;

CF_INLINE CFRange CFRangeMake(CFIndex location, CFIndex length) {
  const CFRange range = {location, length};
  return range;
}

static const CFIndex kCFNotFound = -1;
static const CFTimeInterval kCFAbsoluteTimeIntervalSince1970 = 978307200;
#define kCFAllocatorDefault ((CFAllocatorRef)0)

#ifdef __OBJC__
#define CFSTR(text) ((__bridge CFStringRef) @"" text)
#endif

// The objects of @YES, @NO and +[NSNull null].
OBJC_EXPORT CFBooleanRef kCFBooleanTrue;
OBJC_EXPORT CFBooleanRef kCFBooleanFalse;
OBJC_EXPORT CFNullRef kCFNull;

CF_IMPLICIT_BRIDGING_ENABLED
OBJC_EXPORT CFTypeRef CFAutorelease(CFTypeRef CF_CONSUMED object);
OBJC_EXPORT Boolean CFEqual(CFTypeRef first, CFTypeRef second);
OBJC_EXPORT CFHashCode CFHash(CFTypeRef object);
OBJC_EXPORT CFTypeID CFGetTypeID(CFTypeRef object);
OBJC_EXPORT CFTypeID CFBooleanGetTypeID(void);
OBJC_EXPORT CFTypeID CFNumberGetTypeID(void);
OBJC_EXPORT CFUUIDRef CFUUIDCreate(CFAllocatorRef allocator);
OBJC_EXPORT CFStringRef CFUUIDCreateString(CFAllocatorRef allocator, CFUUIDRef uuid);
CF_IMPLICIT_BRIDGING_DISABLED

#define CFSwapInt16 OSSwapInt16
#define CFSwapInt16HostToBig OSSwapHostToBigInt16
#define CFSwapInt16BigToHost OSSwapBigToHostInt16
#define CFSwapInt16HostToLittle OSSwapHostToLittleInt16
#define CFSwapInt16LittleToHost OSSwapLittleToHostInt16
#define CFSwapInt32 OSSwapInt32
#define CFSwapInt32HostToBig OSSwapHostToBigInt32
#define CFSwapInt32BigToHost OSSwapBigToHostInt32
#define CFSwapInt32HostToLittle OSSwapHostToLittleInt32
#define CFSwapInt32LittleToHost OSSwapLittleToHostInt32
#define CFSwapInt64 OSSwapInt64
#define CFSwapInt64HostToBig OSSwapHostToBigInt64
#define CFSwapInt64BigToHost OSSwapBigToHostInt64
#define CFSwapInt64HostToLittle OSSwapHostToLittleInt64
#define CFSwapInt64LittleToHost OSSwapLittleToHostInt64

#endif  // OBJC_LAYER_INCLUDE_SDK_COREFOUNDATION_COREFOUNDATION_H_
