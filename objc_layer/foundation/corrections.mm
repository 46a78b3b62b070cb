// Methods of GNUstep's that would make code that is correct on macOS raise, crash or leak.

#import <Foundation/Foundation.h>

#include <cmath>

#include "objc_layer/foundation/replaced.h"

// Classes that GNUstep has no header for.
@interface GSMutableArray : NSMutableArray
@end
@interface GSOrderedSet : NSOrderedSet
@end
@interface GSMutableOrderedSet : NSMutableOrderedSet
@end
@interface NSGDate : NSDate
@end

// Apple's put up with nil, or with having nothing to do.

@implementation GSMutableArray (Corrections)

- (void)removeLastObject {
  if ([self count] > 0) REPLACED(void, [GSMutableArray class]);
}

@end

@implementation NSMutableArray (Corrections)

- (void)setArray:(NSArray*)other {
  if (other != self) REPLACED(void, [NSMutableArray class], other);
}

@end

@implementation NSString (Corrections)

- (NSComparisonResult)compare:(NSString*)other options:(NSUInteger)options {
  return other == nil ? NSOrderedDescending
                      : REPLACED(NSComparisonResult, [NSString class], other, options);
}

- (NSComparisonResult)compare:(NSString*)other {
  return [self compare:other options:0];
}

- (NSComparisonResult)caseInsensitiveCompare:(NSString*)other {
  return [self compare:other options:NSCaseInsensitiveSearch];
}

// GNUstep's gives no error for a file that it cannot read.
- (id)initWithContentsOfFile:(NSString*)path
                    encoding:(NSStringEncoding)encoding
                       error:(NSError**)error {
  if ([NSData dataWithContentsOfFile:path options:0 error:error] != nil) {
    return REPLACED(id, [NSString class], path, encoding, error);
  }
  [self release];
  return nil;
}

@end

@implementation NSError (Corrections)

- (NSDictionary*)userInfo {
  return REPLACED(NSDictionary*, [NSError class]) ?: @{};
}

- (BOOL)isEqual:(NSError*)other {
  return [other isKindOfClass:[NSError class]] && [self code] == [other code] &&
         [[self domain] isEqual:[other domain]] && [[self userInfo] isEqual:[other userInfo]];
}

- (NSUInteger)hash {
  return [[self domain] hash] + [self code];
}

@end

@implementation NSGDate (Corrections)

- (NSTimeInterval)timeIntervalSinceDate:(NSDate*)other {
  return other == nil ? NAN : REPLACED(NSTimeInterval, [NSGDate class], other);
}

- (NSComparisonResult)compare:(NSDate*)other {
  return other == nil ? NSOrderedSame : REPLACED(NSComparisonResult, [NSGDate class], other);
}

- (NSDate*)earlierDate:(NSDate*)other {
  return [self compare:other] == NSOrderedDescending ? other : self;
}

- (NSDate*)laterDate:(NSDate*)other {
  return [self compare:other] == NSOrderedAscending ? other : self;
}

@end

@implementation NSDateFormatter (Corrections)

- (NSString*)stringFromDate:(NSDate*)date {
  return date == nil ? nil : REPLACED(NSString*, [NSDateFormatter class], date);
}

@end

// GNUstep keeps these blocks without copying them from the stack.

@implementation NSPredicate (Corrections)

+ (NSPredicate*)predicateWithBlock:(GSBlockPredicateBlock)block {
  return REPLACED(NSPredicate*, object_getClass([NSPredicate class]), [[block copy] autorelease]);
}

@end

@implementation NSSortDescriptor (Corrections)

- (id)initWithKey:(NSString*)key ascending:(BOOL)ascending comparator:(NSComparator)block {
  return REPLACED(id, [NSSortDescriptor class], key, ascending, [[block copy] autorelease]);
}

@end

// Nor does a progress retain its handlers, or free its state. It calls a handler that is nil.
@implementation NSProgress (Corrections)

- (instancetype)init {
  return [self initWithParent:nil userInfo:nil];
}

- (instancetype)initWithParent:(NSProgress*)parent userInfo:(NSDictionary*)details {
  self = REPLACED(id, [NSProgress class], parent, details);
  const id state = GNUSTEP_IVAR(id, self, NSProgress, _internal);
  objc_setAssociatedObject(self, _cmd, state, OBJC_ASSOCIATION_RETAIN);
  [state release];
  [self setCancellationHandler:nil];
  [self setPausingHandler:nil];
  [self setResumingHandler:nil];
  return self;
}

- (id)keepHandler:(void (^)())handler forSetter:(SEL)setter {
  objc_setAssociatedObject(self, setter, handler ?: ^{}, OBJC_ASSOCIATION_COPY_NONATOMIC);
  return objc_getAssociatedObject(self, setter);
}

- (void)setCancellationHandler:(void (^)())handler {
  REPLACED(void, [NSProgress class], [self keepHandler:handler forSetter:@selector(cancel)]);
}

- (void)setPausingHandler:(void (^)())handler {
  REPLACED(void, [NSProgress class], [self keepHandler:handler forSetter:@selector(pause)]);
}

- (void)setResumingHandler:(void (^)())handler {
  REPLACED(void, [NSProgress class], [self keepHandler:handler forSetter:@selector(resume)]);
}

@end

// GNUstep's copy of a mutable set is the set itself, and any index reads memory.
@implementation GSMutableOrderedSet (Corrections)

- (id)copyWithZone:(NSZone*)zone {
  return [[NSOrderedSet allocWithZone:zone] initWithArray:[self array]];
}

@end

// For a subclass, such as a bridge's view of a JavaScript array. GNUstep's copies the elements too.
@implementation NSArray (ShallowCopy)

- (id)copyWithZone:(NSZone*)zone {
  return [[NSArray allocWithZone:zone] initWithArray:self];
}

@end

@implementation GSOrderedSet (Corrections)

- (id)objectAtIndex:(NSUInteger)index {
  id object = nil;
  [self getObjects:&object range:NSMakeRange(index, 1)];
  return object;
}

@end

// GNUstep frees neither a formatter's state nor the formatter that the class method makes.
@implementation NSByteCountFormatter (Corrections)

- (void)dealloc {
  [GNUSTEP_IVAR(id, self, NSByteCountFormatter, _internal) release];
  [super dealloc];
}

+ (NSString*)stringFromByteCount:(long long)count countStyle:(NSByteCountFormatterCountStyle)style {
  NSByteCountFormatter* formatter = [[self new] autorelease];
  [formatter setCountStyle:style];
  return [formatter stringFromByteCount:count];
}

@end

// GNUstep gives this result at +1.
@implementation NSFileManager (Corrections)

- (NSDirectoryEnumerator*)enumeratorAtURL:(NSURL*)url
               includingPropertiesForKeys:(NSArray*)keys
                                  options:(NSDirectoryEnumerationOptions)options
                             errorHandler:(GSDirEnumErrorHandler)handler {
  return [REPLACED(id, [NSFileManager class], url, keys, options, handler) autorelease];
}

@end

// The proxies of -mutableArrayValueForKey: and -mutableSetValueForKey: each leak a variable.
// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations, and no expression.
#define RELEASE_IN_DEALLOC(Proxy, Superclass, variable) \
  @interface Proxy : Superclass                         \
  @end                                                  \
  @implementation Proxy (Corrections)                   \
  -(void)dealloc {                                      \
    [GNUSTEP_IVAR(id, self, Proxy, variable) release];  \
    [super dealloc];                                    \
  }                                                     \
  @end
// NOLINTEND(bugprone-macro-parentheses)
RELEASE_IN_DEALLOC(NSKeyValueMutableArray, NSMutableArray, key)
RELEASE_IN_DEALLOC(NSKeyValueMutableSet, NSMutableSet, key)
RELEASE_IN_DEALLOC(NSKeyValueSlowMutableArray, NSKeyValueMutableArray, setArrayInvocation)
RELEASE_IN_DEALLOC(NSKeyValueSlowMutableSet, NSKeyValueMutableSet, setSetInvocation)

namespace {

bool IsJson(id value) {
  if ([value isKindOfClass:[NSNumber class]]) return std::isfinite([value doubleValue]);
  const bool is_dictionary = [value isKindOfClass:[NSDictionary class]];
  if (!is_dictionary && ![value isKindOfClass:[NSArray class]]) {
    return [value isKindOfClass:[NSString class]] || value == [NSNull null];
  }
  for (id each in value) {
    if (is_dictionary && ![each isKindOfClass:[NSString class]]) return false;
    if (!IsJson(is_dictionary ? [value objectForKey:each] : each)) return false;
  }
  return true;
}

}  // namespace

@implementation NSJSONSerialization (Corrections)

// GNUstep's does not look inside a collection.
+ (BOOL)isValidJSONObject:(id)object {
  return ([object isKindOfClass:[NSArray class]] || [object isKindOfClass:[NSDictionary class]]) &&
         IsJson(object);
}

@end
