// Methods of Apple's Foundation that GNUstep lacks. Foundation/Additions.h declares them.

#import <Foundation/Foundation.h>
#include <mach/mach_time.h>

#include "objc_layer/blocks.h"

double NSFoundationVersionNumber = 1953;  // That of macOS 13.
NSString* const NSDebugDescriptionErrorKey = @"NSDebugDescription";

@implementation NSObject (Additions)

- (NSString*)debugDescription {
  return [self description];
}

+ (NSString*)debugDescription {
  return [self description];
}

@end

@implementation NSBlock (Additions)

- (void)invoke {
  void (^const block)() = static_cast<id>(self);
  block();
}

@end

@implementation NSThread (Additions)

+ (void)detachNewThreadWithBlock:(void (^)())block {
  [[[self alloc] initWithBlock:block] start];
}

- (instancetype)initWithBlock:(void (^)())block {
  return [self initWithTarget:[block copy] selector:@selector(invoke) object:nil];
}

- (NSQualityOfService)qualityOfService {
  NSNumber* quality = objc_getAssociatedObject(self, _cmd);
  return quality != nil ? NSQualityOfService([quality integerValue]) : NSQualityOfServiceDefault;
}

- (void)setQualityOfService:(NSQualityOfService)quality {
  objc_setAssociatedObject(self, @selector(qualityOfService), @(quality), OBJC_ASSOCIATION_RETAIN);
}

@end

@implementation NSProcessInfo (Additions)

- (NSTimeInterval)systemUptime {
  return static_cast<double>(mach_absolute_time()) / NSEC_PER_SEC;
}

// The version that Availability.h names.
- (NSOperatingSystemVersion)operatingSystemVersion {
  return {13, 0, 0};
}

- (BOOL)isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion)version {
  const NSInteger own = [self operatingSystemVersion].majorVersion;
  return version.majorVersion < own ||
         (version.majorVersion == own && version.minorVersion <= 0 && version.patchVersion <= 0);
}

@end

@implementation NSDate (Additions)

+ (NSDate*)now {
  return [self date];
}

@end

@implementation NSCalendar (Additions)

- (NSInteger)component:(NSCalendarUnit)unit fromDate:(NSDate*)date {
  return [[self components:unit fromDate:date] valueForComponent:unit];
}

- (NSDate*)dateByAddingUnit:(NSCalendarUnit)unit
                      value:(NSInteger)value
                     toDate:(NSDate*)date
                    options:(NSCalendarOptions)options {
  NSDateComponents* amount = [NSDateComponents new];
  [amount setValue:value forComponent:unit];
  return [self dateByAddingComponents:amount toDate:date options:options];
}

- (NSDate*)startOfDayForDate:(NSDate*)date {
  const NSCalendarUnit day =
      NSCalendarUnitEra | NSCalendarUnitYear | NSCalendarUnitMonth | NSCalendarUnitDay;
  NSDateComponents* start = [self components:day fromDate:date];
  start.hour = start.minute = start.second = 0;
  return [self dateFromComponents:start];
}

@end

@implementation NSString (Additions)

- (void)enumerateLinesUsingBlock:(void (^)(NSString*, BOOL*))block {
  BOOL stop = NO;
  for (NSUInteger start = 0, next = 0, end = 0; start < [self length] && !stop; start = next) {
    [self getLineStart:nullptr end:&next contentsEnd:&end forRange:NSMakeRange(start, 0)];
    block([self substringWithRange:NSMakeRange(start, end - start)], &stop);
  }
}

- (BOOL)localizedCaseInsensitiveContainsString:(NSString*)part {
  return [self rangeOfString:part options:NSCaseInsensitiveSearch].location != NSNotFound;
}

- (NSComparisonResult)localizedStandardCompare:(NSString*)other {
  return [self compare:other options:NSCaseInsensitiveSearch | NSNumericSearch];
}

@end

@implementation NSData (Additions)

+ (instancetype)dataWithContentsOfFile:(NSString*)path
                               options:(NSDataReadingOptions)options
                                 error:(NSError**)error {
  NSData* data = [self dataWithContentsOfFile:path];
  if (data != nil || error == nullptr) return data;
  const bool exists = [[NSFileManager defaultManager] fileExistsAtPath:path];
  *error = [NSError errorWithDomain:NSCocoaErrorDomain
                               code:exists ? NSFileReadUnknownError : NSFileReadNoSuchFileError
                           userInfo:nil];
  return nil;
}

- (void)enumerateByteRangesUsingBlock:(void(NS_NOESCAPE ^)(const void*, NSRange, BOOL*))block {
  BOOL stop = NO;
  if ([self length] > 0) block([self bytes], NSMakeRange(0, [self length]), &stop);
}

@end

@implementation NSFileManager (Additions)

- (NSArray*)URLsForDirectory:(NSSearchPathDirectory)directory
                   inDomains:(NSSearchPathDomainMask)domains {
  NSMutableArray* urls = [NSMutableArray new];
  for (NSString* path in NSSearchPathForDirectoriesInDomains(directory, domains, YES)) {
    [urls addObject:[NSURL fileURLWithPath:path isDirectory:YES]];
  }
  return urls;
}

@end

@implementation NSURL (Additions)

- (const char*)fileSystemRepresentation {
  return [[self path] fileSystemRepresentation];
}

// A file takes up as much room as it has bytes. Keys that are not named here have no value.
- (NSDictionary*)resourceValuesForKeys:(NSArray*)keys error:(NSError**)error {
  NSDictionary* file = [[NSFileManager defaultManager] attributesOfItemAtPath:[self path]
                                                                        error:error];
  if (file == nil) return nil;
  NSMutableDictionary* values = [NSMutableDictionary new];
  values[NSURLNameKey] = [self lastPathComponent];
  values[NSURLIsDirectoryKey] = @([[file fileType] isEqual:NSFileTypeDirectory]);
  values[NSURLIsRegularFileKey] = @([[file fileType] isEqual:NSFileTypeRegular]);
  values[NSURLIsSymbolicLinkKey] = @([[file fileType] isEqual:NSFileTypeSymbolicLink]);
  values[NSURLCreationDateKey] = [file fileCreationDate];
  values[NSURLContentModificationDateKey] = [file fileModificationDate];
  for (NSString* key in @[
         NSURLFileSizeKey, NSURLFileAllocatedSizeKey, NSURLTotalFileSizeKey,
         NSURLTotalFileAllocatedSizeKey
       ]) {
    values[key] = @([file fileSize]);
  }
  for (NSString* key in [values allKeys]) {
    if (![keys containsObject:key]) values[key] = nil;
  }
  return values;
}

// GNUstep's always fails.
- (BOOL)getResourceValue:(id*)value forKey:(NSString*)key error:(NSError**)error {
  NSDictionary* values = [self resourceValuesForKeys:@[ key ] error:error];
  *value = values[key];
  return values != nil;
}

@end

@implementation NSKeyedUnarchiver (Additions)

// Only the class of the root is checked.
+ (id)unarchivedObjectOfClass:(Class)cls fromData:(NSData*)data error:(NSError**)error {
  @try {
    const id root = [self unarchiveObjectWithData:data];
    if ([root isKindOfClass:cls]) return root;
  } @catch (NSException*) {  // NOLINT(bugprone-empty-catch): the error below tells of it.
  }
  constexpr NSInteger kCorrupt = 4864;  // NSCoderReadCorruptError
  if (error != nullptr)
    *error = [NSError errorWithDomain:NSCocoaErrorDomain code:kCorrupt userInfo:nil];
  return nil;
}

@end

@implementation NSDictionary (Additions)

// A shared key set only makes a dictionary faster.
+ (id)sharedKeySetForKeys:(NSArray*)keys {
  return [NSSet setWithArray:keys];
}

@end

@implementation NSMutableDictionary (Additions)

+ (NSMutableDictionary*)dictionaryWithSharedKeySet:(id)keys {
  return [self dictionary];
}

@end
