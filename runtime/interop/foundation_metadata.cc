// The rows that no header gives. The rest of Foundation is in foundation_description.h.

#include <cstdint>

#include "runtime/interop/foundation_description.h"
#include "runtime/interop/metadata.h"
#include "runtime/objc/foundation.h"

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

// A row for NSObject applies to every class that has such a method, and not only to Foundation's.
std::vector<MethodDeclaration> Methods() {
  std::vector<MethodDeclaration> rows;
  const auto accessors = [&](const char* cls, const char* types, Selectors selectors) {
    for (const char* selector : selectors) rows.push_back({cls, selector, types, true});
  };
  const auto methods = [&](const char* cls, const char* types, Selectors selectors) {
    for (const char* selector : selectors) rows.push_back({cls, selector, types, false});
  };

  // These few are accessors on every surface.
  accessors("NSObject", "",
            {"-count", "-length", "-hash", "-description", "-debugDescription", "-superclass",
             "-firstObject", "-lastObject", "-allObjects", "-allKeys", "-allValues"});
  accessors("NSThread", "", {"+currentThread", "+mainThread", "-name", "-threadDictionary"});
  accessors("NSThread", "", {"+isMainThread", "-isMainThread"});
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

  // GNUstep's Foundation has these, and its headers do not. The last is variadic.
  methods("NSObject", "B@::", {"+respondsToSelector:"});
  methods("NSObject", "B@:@", {"+conformsToProtocol:"});
  methods("NSObject", "?@:*", {"-error:"});

  // A class of the embedder's gives a boolean for these without a row of its own.
  methods("NSObject", "B@:@",
          {"-containsObject:", "-isEqualToString:", "-isEqualToArray:", "-isEqualToDictionary:",
           "-isEqualToData:", "-isEqualToSet:", "-isEqualToNumber:", "-isEqualToDate:",
           "-hasPrefix:", "-hasSuffix:", "-fileExistsAtPath:"});
  return rows;
}

template <typename Function>
FunctionDeclaration CFunction(const char* name, const char* types, Function* address) {
  return {name, types, reinterpret_cast<void*>(address)};
}

std::vector<StructDeclaration> Structs() {
  // The later rows of a name are GNUstep's tags for the same struct.
  std::vector<StructDeclaration> rows = {
      {"CGPoint", "{CGPoint=dd}", {"x", "y"}},
      {"CGSize", "{CGSize=dd}", {"width", "height"}},
      {"CGRect", "{CGRect={CGPoint=dd}{CGSize=dd}}", {"origin", "size"}},
      {"NSRange", "{_NSRange=QQ}", {"location", "length"}},
      {"CGPoint", "{_NSPoint=dd}", {"x", "y"}},
      {"CGSize", "{_NSSize=dd}", {"width", "height"}},
      {"CGRect", "{_NSRect={_NSPoint=dd}{_NSSize=dd}}", {"origin", "size"}},
  };
  for (const foundation::Struct& described : foundation::kStructs) {
    StructDeclaration& row = rows.emplace_back(described.name, described.type);
    for (std::string_view rest = described.fields; !rest.empty();
         rest.remove_prefix(rest.find(' ') + 1))
      row.fields.emplace_back(rest.substr(0, rest.find(' ')));
  }
  return rows;
}

}  // namespace

Metadata FoundationMetadata() {
  return {
      .methods = Methods(),
      .functions =
          {
              CFunction("CGPointMake", "{CGPoint=dd}dd", MakePair),
              CFunction("CGSizeMake", "{CGSize=dd}dd", MakePair),
              CFunction("CGRectMake", "{CGRect={CGPoint=dd}{CGSize=dd}}dddd", MakeRectangle),
              CFunction("NSMakeRange", "{_NSRange=QQ}QQ", MakeRange),
              CFunction("NSRangeMake", "{_NSRange=QQ}QQ", MakeRange),
          },
      .constants = {{"NSNotFound", "q", &kNotFound}},
      .structs = Structs(),
  };
}

}  // namespace bridge
