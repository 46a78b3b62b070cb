#ifndef FUZZERS_CASE_VALUE_TYPES_H_
#define FUZZERS_CASE_VALUE_TYPES_H_

// The types of which native code makes the operand `value(N)`, since JavaScript has no literal for
// them.

#include <array>
#include <string_view>

namespace bridgefuzz {

inline constexpr std::string_view kSerialQueue = "dispatch_queue_t";
inline constexpr std::string_view kConcurrentQueue = "a concurrent dispatch_queue_t";
inline constexpr std::string_view kArrayOfStrings = "NSArray<NSString*>";
inline constexpr std::string_view kClassValue = "Class";

// Foundation's. Each is made with `init`, unless that gives nothing useful.
inline constexpr auto kValueClasses = std::to_array<std::string_view>({"NSURL",
                                                                       "NSURLRequest",
                                                                       "NSError",
                                                                       "NSDate",
                                                                       "NSLocale",
                                                                       "NSTimeZone",
                                                                       "NSCalendar",
                                                                       "NSValue",
                                                                       "NSPredicate",
                                                                       "NSMutableString",
                                                                       "NSMutableData",
                                                                       "NSMutableArray",
                                                                       "NSMutableDictionary",
                                                                       "NSSet",
                                                                       "NSMutableSet",
                                                                       "NSOrderedSet",
                                                                       "NSIndexSet",
                                                                       "NSUUID",
                                                                       "NSDateFormatter",
                                                                       "NSNumberFormatter",
                                                                       "NSNotificationCenter",
                                                                       "NSOperationQueue"});

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_VALUE_TYPES_H_
