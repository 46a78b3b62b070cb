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

typedef NS_OPTIONS(NSUInteger, NSDataReadingOptions) {
  NSDataReadingMappedIfSafe = 1,
  NSDataReadingUncached = 2,
  NSDataReadingMappedAlways = 8,
};

// GNUstep heeds neither option of writing.
enum { NSJSONReadingFragmentsAllowed = NSJSONReadingAllowFragments };
enum {
  NSJSONWritingFragmentsAllowed = 4,
  NSJSONWritingWithoutEscapingSlashes = 8,
};

typedef struct {
  NSInteger majorVersion;
  NSInteger minorVersion;
  NSInteger patchVersion;
} NSOperatingSystemVersion;

FOUNDATION_EXPORT double NSFoundationVersionNumber;
FOUNDATION_EXPORT NSErrorUserInfoKey const NSDebugDescriptionErrorKey;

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

@interface NSCalendar (Additions)
- (NSInteger)component:(NSCalendarUnit)unit fromDate:(NSDate*)date;
- (nullable NSDate*)dateByAddingUnit:(NSCalendarUnit)unit
                               value:(NSInteger)value
                              toDate:(NSDate*)date
                             options:(NSCalendarOptions)options;
- (NSDate*)startOfDayForDate:(NSDate*)date;
@end

@interface NSData (Additions)
+ (nullable instancetype)dataWithContentsOfFile:(NSString*)path
                                        options:(NSDataReadingOptions)options
                                          error:(NSError**)error;
- (void)enumerateByteRangesUsingBlock:(void(NS_NOESCAPE ^)(const void*, NSRange, BOOL*))block;
@end

@interface NSDate (Additions)
@property(class, readonly, copy) NSDate* now;
@end

@interface NSDictionary (Additions)
+ (id)sharedKeySetForKeys:(NSArray*)keys;
@end

@interface NSMutableDictionary (Additions)
+ (NSMutableDictionary*)dictionaryWithSharedKeySet:(id)keys;
@end

@interface NSFileManager (Additions)
- (NSArray<NSURL*>*)URLsForDirectory:(NSSearchPathDirectory)directory
                           inDomains:(NSSearchPathDomainMask)domains;
@end

@interface NSKeyedUnarchiver (Additions)
+ (nullable id)unarchivedObjectOfClass:(Class)cls fromData:(NSData*)data error:(NSError**)error;
@end

@interface NSProcessInfo (Additions)
@property(readonly) NSTimeInterval systemUptime;
@property(readonly) NSOperatingSystemVersion operatingSystemVersion;
- (BOOL)isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion)version;
@end

@interface NSString (Additions)
- (void)enumerateLinesUsingBlock:(void (^)(NSString* line, BOOL* stop))block;
- (BOOL)localizedCaseInsensitiveContainsString:(NSString*)part;
- (NSComparisonResult)localizedStandardCompare:(NSString*)other;
@end

@interface NSThread (Additions)
@property NSQualityOfService qualityOfService;
+ (void)detachNewThreadWithBlock:(void (^)(void))block;
- (instancetype)initWithBlock:(void (^)(void))block;
@end

@interface NSURL (Additions)
@property(readonly) const char* fileSystemRepresentation;
- (nullable NSDictionary<NSURLResourceKey, id>*)resourceValuesForKeys:(NSArray*)keys
                                                                error:(NSError**)error;
@end

// GNUstep declares only the getters of these.
@interface NSProgress ()
@property(readonly, getter=isCancelled) BOOL cancelled;
@property(readonly, getter=isFinished) BOOL finished;
@property(readonly, getter=isIndeterminate) BOOL indeterminate;
@property(readonly, getter=isPaused) BOOL paused;
@end

@interface NSScanner ()
@property(readonly, getter=isAtEnd) BOOL atEnd;
@end

@interface NSString ()
@property(readonly, getter=isAbsolutePath) BOOL absolutePath;
@end

@interface NSThread ()
@property(readonly, getter=isCancelled) BOOL cancelled;
@property(readonly, getter=isExecuting) BOOL executing;
@property(readonly, getter=isFinished) BOOL finished;
@end

// In an extension, unlike a category, a property can be synthesized by a subclass.
@interface NSOperation ()
@property(readonly, getter=isAsynchronous) BOOL asynchronous;
@property(readonly, getter=isCancelled) BOOL cancelled;
@property(readonly, getter=isConcurrent) BOOL concurrent;
@property(readonly, getter=isExecuting) BOOL executing;
@property(readonly, getter=isFinished) BOOL finished;
@property(readonly, getter=isReady) BOOL ready;
@property(nullable, copy) void (^completionBlock)(void);
@property(nullable, copy) NSString* name;
@property NSQualityOfService qualityOfService;
@end

@interface NSOperationQueue ()
@property(class, readonly, strong) NSOperationQueue* mainQueue;
@property(class, readonly, strong, nullable) NSOperationQueue* currentQueue;
@property(getter=isSuspended) BOOL suspended;
@property(nullable, assign) dispatch_queue_t underlyingQueue;
@property NSQualityOfService qualityOfService;
- (void)addBarrierBlock:(void (^)(void))block;
@end

@interface NSPointerArray () <NSFastEnumeration>
@end

@interface NSTimer ()
@property(readonly, getter=isValid) BOOL valid;
@property NSTimeInterval tolerance;
@end

NS_ASSUME_NONNULL_END

#endif  // OBJC_LAYER_INCLUDE_SDK_FOUNDATION_ADDITIONS_H_
