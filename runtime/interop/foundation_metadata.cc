// What Apple's headers say of Foundation and reflection does not. A row for NSObject applies to
// every class that has such a method.

#include <cstdint>

#include "runtime/interop/metadata.h"
#include "runtime/objc/foundation.h"

// NOLINTBEGIN(readability-identifier-naming): Foundation's names.
extern "C" {
id NSStringFromClass(Class cls);
Class NSClassFromString(id name);
id NSStringFromSelector(SEL selector);
SEL NSSelectorFromString(id name);
id NSTemporaryDirectory();
extern const id NSCocoaErrorDomain, NSLocalizedDescriptionKey, NSGenericException,
    NSInvalidArgumentException, NSRangeException;
}
// NOLINTEND(readability-identifier-naming)

namespace bridge {
namespace {

using Selectors = std::initializer_list<const char*>;

// These are inline in Apple's headers, so no library has them.
struct Pair {
  double first;
  double second;
};
struct Rectangle {
  Pair origin;
  Pair size;
};
Pair MakePair(double first, double second) { return {first, second}; }
Rectangle MakeRectangle(double x, double y, double width, double height) {
  return {{x, y}, {width, height}};
}
objc::Range MakeRange(size_t location, size_t length) { return {location, length}; }

constexpr int64_t kNotFound = INT64_MAX;
constexpr uint64_t kUtf8StringEncoding = 4;

std::vector<MethodDeclaration> Methods() {
  std::vector<MethodDeclaration> rows;
  const auto accessors = [&](const char* cls, const char* types, Selectors selectors) {
    for (const char* selector : selectors) rows.push_back({cls, selector, types, true});
  };
  const auto methods = [&](const char* cls, const char* types, Selectors selectors) {
    for (const char* selector : selectors) rows.push_back({cls, selector, types, false});
  };

  accessors("NSObject", "",
            {"-count", "-length", "-hash", "-description", "-debugDescription", "-superclass",
             "-firstObject", "-lastObject", "-allObjects", "-allKeys", "-allValues"});
  accessors("NSThread", "", {"+currentThread", "+mainThread", "-name", "-threadDictionary"});
  accessors("NSThread", "B@:", {"+isMainThread", "-isMainThread"});
  accessors("NSNotificationCenter", "", {"+defaultCenter"});
  accessors("NSNotification", "", {"-name", "-object", "-userInfo"});
  accessors("NSException", "", {"-name", "-reason", "-userInfo"});
  accessors("NSError", "", {"-code", "-domain", "-userInfo", "-localizedDescription"});
  accessors("NSData", "", {"-bytes"});
  accessors("NSMutableData", "", {"-mutableBytes"});
  accessors("NSString", "",
            {"-UTF8String", "-uppercaseString", "-lowercaseString", "-intValue", "-doubleValue"});
  accessors("NSNumber", "", {"-intValue", "-integerValue", "-doubleValue", "-stringValue"});
  accessors("NSValue", "", {"-rangeValue", "-pointValue", "-sizeValue", "-rectValue"});
  accessors("NSDate", "", {"-timeIntervalSince1970", "-timeIntervalSinceNow"});
  accessors("NSHashTable", "", {"-anyObject"});
  accessors("NSProcessInfo", "", {"+processInfo", "-processName", "-environment", "-arguments"});
  accessors("NSFileManager", "", {"+defaultManager"});
  accessors("NSObject", "B@:", {"-boolValue"});

  methods("NSObject", "B@:", {"-isProxy"});
  methods("NSObject", "B@:#", {"-isKindOfClass:", "-isMemberOfClass:", "+isSubclassOfClass:"});
  methods("NSObject",
          "B@::", {"-respondsToSelector:", "+respondsToSelector:", "+instancesRespondToSelector:"});
  methods("NSObject", "B@:@",
          {"-isEqual:", "-conformsToProtocol:", "+conformsToProtocol:", "-containsObject:",
           "-isEqualToString:", "-isEqualToArray:", "-isEqualToDictionary:", "-isEqualToData:",
           "-isEqualToSet:", "-isEqualToNumber:", "-isEqualToDate:", "-hasPrefix:", "-hasSuffix:",
           "-fileExistsAtPath:"});
  methods("NSNumber", "@@:B", {"+numberWithBool:", "-initWithBool:"});

  const auto with_block = [&](const char* cls, const char* types, const char* selector) {
    rows.push_back(
        {.class_name = cls, .selector = selector, .types = types, .requires_blocks = true});
  };
  with_block("NSArray", "v@:@?<v@?@Q^B>", "-enumerateObjectsUsingBlock:");
  with_block("NSArray", "@@:@?<q@?@@>", "-sortedArrayUsingComparator:");
  with_block("NSSet", "v@:@?<v@?@^B>", "-enumerateObjectsUsingBlock:");
  with_block("NSDictionary", "v@:@?<v@?@@^B>", "-enumerateKeysAndObjectsUsingBlock:");

  // Variadic methods would read arguments that were never passed, so `?` puts them out of reach.
  methods("NSObject", "?@:@",
          {"+arrayWithObjects:", "+setWithObjects:", "+orderedSetWithObjects:", "-initWithObjects:",
           "+dictionaryWithObjectsAndKeys:", "-initWithObjectsAndKeys:", "+stringWithFormat:",
           "+localizedStringWithFormat:", "-initWithFormat:", "-stringByAppendingFormat:",
           "-appendFormat:", "+predicateWithFormat:"});
  methods("NSObject", "?@:@@", {"+raise:format:", "-initWithFormat:locale:"});
  methods("NSObject", "?@:*", {"-error:"});
  return rows;
}

template <typename Function>
FunctionDeclaration CFunction(const char* name, const char* types, Function* address) {
  return {name, types, reinterpret_cast<void*>(address)};
}

ConstantDeclaration ObjectConstant(const char* name, const id& variable) {
  return {name, "@", static_cast<const void*>(&variable)};
}

}  // namespace

Metadata FoundationMetadata() {
  return {
      .methods = Methods(),
      .functions =
          {
              CFunction("NSStringFromClass", "@#", NSStringFromClass),
              CFunction("NSClassFromString", "#@", NSClassFromString),
              CFunction("NSStringFromSelector", "@:", NSStringFromSelector),
              CFunction("NSSelectorFromString", ":@", NSSelectorFromString),
              CFunction("NSTemporaryDirectory", "@", NSTemporaryDirectory),
              CFunction("CGPointMake", "{CGPoint=dd}dd", MakePair),
              CFunction("CGSizeMake", "{CGSize=dd}dd", MakePair),
              CFunction("CGRectMake", "{CGRect={CGPoint=dd}{CGSize=dd}}dddd", MakeRectangle),
              CFunction("NSMakeRange", "{_NSRange=QQ}QQ", MakeRange),
              CFunction("NSRangeMake", "{_NSRange=QQ}QQ", MakeRange),
          },
      .constants =
          {
              {"NSNotFound", "q", &kNotFound},
              {"NSUTF8StringEncoding", "Q", &kUtf8StringEncoding},
              ObjectConstant("NSCocoaErrorDomain", NSCocoaErrorDomain),
              ObjectConstant("NSLocalizedDescriptionKey", NSLocalizedDescriptionKey),
              ObjectConstant("NSGenericException", NSGenericException),
              ObjectConstant("NSInvalidArgumentException", NSInvalidArgumentException),
              ObjectConstant("NSRangeException", NSRangeException),
          },
      // The later rows of a name are GNUstep's tags for the same struct.
      .structs =
          {
              {"CGPoint", "{CGPoint=dd}", {"x", "y"}},
              {"CGSize", "{CGSize=dd}", {"width", "height"}},
              {"CGRect", "{CGRect={CGPoint=dd}{CGSize=dd}}", {"origin", "size"}},
              {"NSRange", "{_NSRange=QQ}", {"location", "length"}},
              {"CGPoint", "{_NSPoint=dd}", {"x", "y"}},
              {"CGSize", "{_NSSize=dd}", {"width", "height"}},
              {"CGRect", "{_NSRect={_NSPoint=dd}{_NSSize=dd}}", {"origin", "size"}},
          },
  };
}

}  // namespace bridge
