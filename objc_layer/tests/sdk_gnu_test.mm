// The stand-in for Apple's SDK, and the methods that it adds to GNUstep.

#include <string_view>
#include <thread>
#include <utility>

#include "objc_layer/tests/library_gnu.h"
#include "objc_layer/tests/support.h"

#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED(...) TEXT_OF(__VA_ARGS__)

namespace {

using Sdk = PooledTest;

TEST_F(Sdk, AnnotationsAreTheAttributesThatAReaderOfHeadersLooksFor) {
  for (const auto& [text, attribute] :
       std::initializer_list<std::pair<std::string_view, const char*>>{
           {EXPANDED(NS_DESIGNATED_INITIALIZER), "objc_designated_initializer"},
           {EXPANDED(NS_UNAVAILABLE), "unavailable"},
           {EXPANDED(NS_NOESCAPE), "noescape"},
           {EXPANDED(NS_ENUM(int, Name)), "enum_extensibility"},
           {EXPANDED(NS_OPTIONS(int, Name)), "flag_enum"},
           {EXPANDED(NS_ASSUME_NONNULL_BEGIN), "assume_nonnull"},
           {EXPANDED(NS_SWIFT_UI_ACTOR), "@UIActor"},
           {EXPANDED(NS_SWIFT_SENDABLE), "@Sendable"},
           {EXPANDED(NS_RETURNS_RETAINED), "ns_returns_retained"},
           {EXPANDED(NS_RETURNS_NOT_RETAINED), "ns_returns_not_retained"},
           {EXPANDED(NS_RELEASES_ARGUMENT), "ns_consumed"},
           {EXPANDED(NS_REQUIRES_NIL_TERMINATION), "sentinel"},
           {EXPANDED(NS_DEPRECATED(10_0, 10_9, 2_0, 7_0)), "(deprecated"},
           {EXPANDED(API_DEPRECATED("", macos(10.0, 10.9))), "(deprecated"},
       }) {
    EXPECT_NE(text.find(attribute), text.npos) << text;
  }
}

TEST_F(Sdk, ALibraryInPlainObjectiveCWorks) {
  LibraryOperation* operation = [[LibraryOperation alloc] initWithFlags:kLibraryQuiet];
  const auto count = [operation] {
    for (int i = 0; i < 1000; ++i) [operation countUnderEachLock];
  };
  std::thread other(count);
  count();
  other.join();
  EXPECT_EQ([operation countUnderEachLock], 2001);

  [[NSOperationQueue new] addOperations:@[ operation ] waitUntilFinished:YES];
  EXPECT_TRUE(operation.finished);
  EXPECT_TRUE([[LibraryOperation thrownBy:^{
    @throw @"text";
  }] isEqual:@"text"]);
}

TEST_F(Sdk, AThreadRunsABlockAndABarrierWaitsForItsQueue) {
  NSOperationQueue* queue = [NSOperationQueue new];
  Signal* done = [Signal new];
  [NSThread detachNewThreadWithBlock:^{
    [queue addOperationWithBlock:^{
      Note("before");
    }];
    [queue addBarrierBlock:^{
      Note("barrier");
    }];
    [queue addOperationWithBlock:^{
      Note("after");
      [done send];
    }];
  }];
  [done await];
  EXPECT_EQ(TakeEvents(), "before barrier after");
}

TEST_F(Sdk, HasApplesMethodsForTextDatesAndFiles) {
  [@"a\r\nb" enumerateLinesUsingBlock:^(NSString* line, BOOL*) {
    Note([line UTF8String]);
  }];
  EXPECT_EQ(TakeEvents(), "a b");
  EXPECT_EQ([@"File9" localizedStandardCompare:@"file10"], NSOrderedAscending);

  NSCalendar* calendar = [NSCalendar calendarWithIdentifier:NSCalendarIdentifierGregorian];
  calendar.timeZone = [NSTimeZone timeZoneWithName:@"UTC"];
  NSDate* next = [calendar dateByAddingUnit:NSCalendarUnitDay
                                      value:1
                                     toDate:[NSDate dateWithTimeIntervalSince1970:5]
                                    options:0];
  EXPECT_EQ([calendar component:NSCalendarUnitDay fromDate:next], 2);
  EXPECT_EQ([[calendar startOfDayForDate:next] timeIntervalSince1970], 86400);

  NSNumber* is_folder;
  EXPECT_TRUE([[NSURL fileURLWithPath:@"/"] getResourceValue:&is_folder
                                                      forKey:NSURLIsDirectoryKey
                                                       error:nullptr]);
  EXPECT_EQ(CFGetTypeID((__bridge CFTypeRef)is_folder), CFBooleanGetTypeID());
  EXPECT_TRUE([is_folder boolValue]);
  NSError* error;
  EXPECT_TRUE([NSData dataWithContentsOfFile:@"/no/such/file" options:0 error:&error] == nil);
  EXPECT_EQ([error code], NSFileReadNoSuchFileError);

  NSData* archive = [NSKeyedArchiver archivedDataWithRootObject:next];
  EXPECT_TRUE([[NSKeyedUnarchiver unarchivedObjectOfClass:[NSDate class]
                                                 fromData:archive
                                                    error:nullptr] isEqual:next]);
  EXPECT_TRUE([NSKeyedUnarchiver unarchivedObjectOfClass:[NSURL class]
                                                fromData:archive
                                                   error:nullptr] == nil);
}

}  // namespace
