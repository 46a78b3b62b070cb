#ifndef OBJC_LAYER_INCLUDE_SDK_FOUNDATION_ADDITIONS_H_
#define OBJC_LAYER_INCLUDE_SDK_FOUNDATION_ADDITIONS_H_

// What Apple's Foundation declares and GNUstep's does not.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

typedef NSString* NSCalendarIdentifier;
typedef NSString* NSErrorUserInfoKey;
typedef NSString* NSFileAttributeKey;
typedef NSString* NSFileAttributeType;
typedef NSString* NSFileProtectionType;
typedef NSString* NSKeyValueChangeKey;
typedef NSString* NSKeyValueOperator;
typedef NSString* NSLocaleKey;
typedef NSString* NSStreamPropertyKey;
typedef NSString* NSURLResourceKey;
typedef NSString* NSValueTransformerName;

NS_INLINE CF_RETURNS_RETAINED CFTypeRef _Nullable CFBridgingRetain(id _Nullable object) {
#if __has_feature(objc_arc)
  return (__bridge_retained CFTypeRef)object;
#else
  return [object retain];
#endif
}

NS_INLINE id _Nullable CFBridgingRelease(CFTypeRef CF_CONSUMED _Nullable object) {
#if __has_feature(objc_arc)
  return (__bridge_transfer id)object;
#else
  return [(id)object autorelease];
#endif
}

@interface NSObject (Additions)
@property(readonly, copy) NSString* debugDescription;
+ (NSString*)debugDescription;
@end

@interface NSObject (ObservingWithContext)
- (void)removeObserver:(NSObject*)observer
            forKeyPath:(NSString*)path
               context:(nullable void*)context;
@end

NS_ASSUME_NONNULL_END

#endif  // OBJC_LAYER_INCLUDE_SDK_FOUNDATION_ADDITIONS_H_
