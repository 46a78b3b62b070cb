// Where GNUstep alone would raise, crash or leak.

#include <cmath>
#include <thread>

#include "objc_layer/tests/support.h"
#include "sanitizers/instrumentation.h"

@interface LeaksAsItStarts : NSObject
@end
@implementation LeaksAsItStarts
+ (void)initialize {
  (void)(__bridge_retained void*)[NSMutableArray new];
}
@end

@interface Entangled : NSObject
@property id strong;
@property(weak) id weak;
@end
@implementation Entangled
@end

namespace {

using Foundation = PooledTest;

TEST_F(Foundation, PutsUpWithNilAndWithNothingToDo) {
  const id nothing = nil;
  NSMutableArray* array = [NSMutableArray new];
  [array removeLastObject];
  [array addObject:@1];
  [array setArray:array];
  EXPECT_EQ([array count], 1U);
  EXPECT_NE([@"text" compare:nothing], NSOrderedSame);
  NSDate* date = [NSDate date];
  EXPECT_TRUE(std::isnan([date timeIntervalSinceDate:nothing]));
  EXPECT_EQ([date compare:nothing], NSOrderedSame);
  EXPECT_TRUE([[NSDateFormatter new] stringFromDate:nothing] == nil);
  NSError* error = [NSError errorWithDomain:@"domain" code:1 userInfo:nothing];
  EXPECT_TRUE([error userInfo] != nil && [error isEqual:[error copy]]);
}

TEST_F(Foundation, CopiesTheBlocksThatItKeeps) {
  NSPredicate* predicate;
  NSSortDescriptor* order;
  NSProgress* progress = [NSProgress progressWithTotalUnitCount:1];
  @autoreleasepool {
    NSNumber* least = @2;
    predicate = [NSPredicate predicateWithBlock:^BOOL(NSNumber* number, NSDictionary*) {
      return [number compare:least] != NSOrderedAscending;
    }];
    order = [NSSortDescriptor sortDescriptorWithKey:@"self"
                                          ascending:YES
                                         comparator:^(NSNumber* left, NSNumber* right) {
                                           return [least ? right : left compare:left];
                                         }];
  }
  NSArray* kept = [@[ @1, @2, @3 ] filteredArrayUsingPredicate:predicate];
  EXPECT_TRUE(([[kept sortedArrayUsingDescriptors:@[ order ]] isEqual:@[ @3, @2 ]]));
  [progress cancel];
  EXPECT_TRUE([progress isCancelled]);
}

TEST_F(Foundation, LooksInsideWhatIsToBeJson) {
  EXPECT_TRUE([NSJSONSerialization isValidJSONObject:@{@"key" : @[ @1 ]}]);
  EXPECT_FALSE([NSJSONSerialization isValidJSONObject:@{@"key" : @[ [NSDate date] ]}]);
}

// LSan checks as the process ends.
TEST_F(Foundation, SetsItselfUpWithoutALeak) {
  NSDateFormatter* formatter = [NSDateFormatter new];
  formatter.locale = [NSLocale localeWithLocaleIdentifier:@"en_US_POSIX"];
  formatter.timeZone = [NSTimeZone timeZoneWithName:@"UTC"];
  formatter.dateFormat = @"yyyy";
  NSString* year = [formatter stringFromDate:[NSDate dateWithTimeIntervalSince1970:0]];
  NSLog(@"time began in %@", year);
  EXPECT_TRUE([year isEqual:@"1970"]);
  for (const id& each : std::initializer_list<id> {
         [NSUserDefaults standardUserDefaults], [NSLocale currentLocale],
             [NSTimeZone localTimeZone], [NSCalendar currentCalendar],
             [[NSProcessInfo processInfo] environment], [NSBundle mainBundle],
             [[NSFileManager defaultManager] currentDirectoryPath],
             [[NSNumberFormatter new] stringFromNumber:@1]
       }) {
    EXPECT_TRUE([each description] != nil);
  }
}

#ifndef __APPLE__  // LSan does not check there.
// On a thread that ends, so that no stack holds a stale pointer.
[[noreturn]] void ExitAfter(void (*leak)()) {
  std::thread([leak] {
    @autoreleasepool {
      leak();
    }
  }).join();
  std::exit(0);
}

TEST(FoundationDeathTest, HidesNoLeakOfItsUser) {
  if (sanitizers::kSanitizer != "asan") GTEST_SKIP() << "only LSan sees leaks";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(ExitAfter([] { [LeaksAsItStarts class]; }), "detected memory leaks");
  const auto entangle = [] {
    Entangled* cycle = [Entangled new];
    cycle.strong = cycle;
    cycle.weak = [NSNull null];
    [cycle addObserver:cycle forKeyPath:@"weak" options:0 context:(__bridge void*)cycle];
  };
  EXPECT_DEATH(ExitAfter(entangle), "detected memory leaks");
}
#endif

}  // namespace
