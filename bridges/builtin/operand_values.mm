#include "bridges/builtin/operand_values.h"

#import <Foundation/Foundation.h>
#include <dispatch/dispatch.h>
#include <objc/runtime.h>

#include <array>

#include "fuzzers/case/value_types.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

id FoundationValueFor(const Parameter& parameter, int32_t number) {
  const std::string_view type = parameter.value_type;
  NSString* text = [NSString stringWithUTF8String:StringFor(parameter, number).c_str()];
  if (type == kArrayOfStrings) return [NSArray arrayWithObject:text];
  if (type == kClassValue) return [NSObject class];
  // A file in the case's own folder, so that no case reaches the network.
  if (type == "NSURL") return [NSURL fileURLWithPath:text];
  if (type == "NSURLRequest") return [NSURLRequest requestWithURL:[NSURL fileURLWithPath:text]];
  if (type == "NSError") return [NSError errorWithDomain:@"bridgefuzz" code:number userInfo:nil];
  if (type == "NSDate") return [NSDate dateWithTimeIntervalSinceReferenceDate:86400.0 * number];
  if (type == "NSLocale") return [[[NSLocale alloc] initWithLocaleIdentifier:@"en_US"] autorelease];
  if (type == "NSTimeZone") return [NSTimeZone timeZoneForSecondsFromGMT:0];
  if (type == "NSCalendar") return [NSCalendar currentCalendar];
  if (type == "NSValue") return [NSValue valueWithRange:NSMakeRange(0, number)];
  if (type == "NSPredicate") return [NSPredicate predicateWithValue:number % 2 != 0];
  if (type == "NSUUID")
    return [[[NSUUID alloc]
        initWithUUIDBytes:std::array<uint8_t, 16>{static_cast<uint8_t>(number)}.data()]
        autorelease];
  return [[[objc_lookUpClass(parameter.value_type.c_str()) alloc] init] autorelease];
}

}  // namespace

std::string StringFor(const Parameter& parameter, int32_t number) {
  if (parameter.strings.empty()) return std::to_string(number);
  return parameter.strings[static_cast<uint32_t>(number) % parameter.strings.size()];
}

void* NewValueFor(const Parameter& parameter, int32_t number) {
  if (parameter.value_type == kSerialQueue) return dispatch_queue_create("value", nullptr);
  if (parameter.value_type == kConcurrentQueue) {
    dispatch_queue_t queue = dispatch_queue_create("value", DISPATCH_QUEUE_CONCURRENT);
    TheProjectWork().NoteConcurrent(queue);
    return queue;
  }
  @autoreleasepool {
    return [FoundationValueFor(parameter, number) retain];
  }
}

void ReleaseValue(void* value) {
  @autoreleasepool {
    [static_cast<id>(value) release];
  }
}

}  // namespace bridgefuzz
