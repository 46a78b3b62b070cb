#include "bridges/builtin/sinks.h"

#import <Foundation/Foundation.h>
#include <fmt/ranges.h>
#include <objc/runtime.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bridges/builtin/script_api.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/model/offers.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

// An offer of `exercise offers`. It is no line of the case, so the model does not hear of it.
struct UnlistedOffer {
  Action action;
  id object;  // It stands for the line's X.
  std::vector<std::string> deliveries;
};
thread_local UnlistedOffer* unlisted = nullptr;

void Deliver(std::string text) {
  if (unlisted != nullptr) return unlisted->deliveries.push_back(std::move(text));
  Ledger::Get().Record(Delivery{std::move(text)});
}

}  // namespace
}  // namespace bridgefuzz

@interface FuzzSink : NSObject
@end

@implementation FuzzSink

+ (id)allocWithZone:(NSZone*)zone {
  bridgefuzz::Deliver(std::string(bridgefuzz::offers::kAllocation));
  return [super allocWithZone:zone];
}

@end

namespace bridgefuzz {
namespace {

using Block = int (^)(int);
struct Point {
  double x;
  double y;
};

std::string DescribeBytes(const void* bytes, size_t length) {
  return fmt::format("bytes({:02x})",
                     fmt::join(std::span(static_cast<const uint8_t*>(bytes), length), ""));
}

std::string Describe(id object);

// It looks each key up, as Foundation does when it copies a dictionary.
std::string DescribeDictionary(NSDictionary* dictionary) {
  std::vector<std::string> entries;
  for (id key in dictionary)
    entries.push_back(Describe(key) + ": " + Describe([dictionary objectForKey:key]));
  std::ranges::sort(entries);
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::string Describe(id object) {
  if (object == nil) return "nil";
  if (object == [NSNull null]) return "null";
  if (class_isMetaClass(object_getClass(object)))
    return fmt::format("class({})", class_getName(object));
  if (object_getClass(object) == objc_lookUpClass("Protocol"))
    return fmt::format("protocol({})", protocol_getName(object));
  if (unlisted != nullptr && object == unlisted->object) return "object(0)";
  if (const NameId name = Ledger::Get().NameOf(object); name != kStranger)
    return fmt::format("object({})", name);
  if ([object isKindOfClass:[NSString class]]) return fmt::format("\"{}\"", [object UTF8String]);
  if ([object isKindOfClass:[[NSNumber numberWithBool:YES] class]])
    return [object boolValue] ? "true" : "false";
  if ([object isKindOfClass:[NSNumber class]]) return fmt::to_string([object doubleValue]);
  if ([object isKindOfClass:[NSDate class]])
    return fmt::format("date({})", std::llround([object timeIntervalSince1970] * 1000));
  if ([object isKindOfClass:[NSData class]]) return DescribeBytes([object bytes], [object length]);
  if ([object isKindOfClass:[NSDictionary class]]) return DescribeDictionary(object);
  if (![object isKindOfClass:[NSArray class]]) return object_getClassName(object);
  std::vector<std::string> elements;
  for (NSUInteger i = 0; i < [object count]; ++i)
    elements.push_back(Describe([object objectAtIndex:i]));
  return fmt::format("[{}]", fmt::join(elements, ", "));
}

template <typename T>
std::string DescribeValue(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return fmt::to_string(value);
  } else if constexpr (std::is_same_v<T, Point>) {
    return fmt::format("({}, {})", value.x, value.y);
  } else if (value == nullptr) {
    return "nil";
  } else if constexpr (std::is_same_v<T, SEL>) {
    return fmt::format("\"{}\"", sel_getName(value));
  } else if constexpr (std::is_same_v<T, Block>) {
    return fmt::format("block({})", value(offers::kBlockArgument));
  } else if constexpr (std::is_same_v<T, const char*>) {
    return DescribeBytes(value, std::strlen(value));
  } else if constexpr (std::is_same_v<T, int32_t*>) {
    return fmt::format("at({})", *value);
  } else {
    return Describe(value);
  }
}

template <typename T>
struct Sink {
  static void Record(T value) { Deliver(DescribeValue(value)); }

  // What comes before the value has been converted by the time that it is refused.
  static void Function(id /*object*/, id /*array*/, Block /*block*/, T value) { Record(value); }
  static void Method(id /*self*/, SEL /*selector*/, id /*object*/, T value) { Record(value); }
  static void Setter(id /*self*/, SEL /*selector*/, T value) { Record(value); }
  static T Getter(id /*self*/, SEL /*selector*/) { return {}; }
  static id Initializer(id self, SEL /*selector*/, T value) {
    Record(value);
    [self release];
    return nil;
  }
  static T Echo(T value) {
    Record(value);
    return value;
  }
  static void Ask(T (^block)()) { Record(block()); }

  // Scripts write to the middle one.
  static inline thread_local std::array<T, 3> cells;
  static T* Cells() {
    std::memset(static_cast<void*>(&cells), offers::kUnwritten, sizeof cells);
    return cells.data();
  }
  static void RecordCells() {
    for (const T& cell : cells) {
      const auto* bytes = reinterpret_cast<const uint8_t*>(&cell);
      if (std::all_of(bytes, reinterpret_cast<const uint8_t*>(&cell + 1),
                      [](uint8_t byte) { return byte == offers::kUnwritten; }))
        continue;
      if (&cell == &cells[1]) {
        Record(cell);
      } else {
        Deliver("a write to another element");
      }
    }
  }
};

template <typename T>
void AddSinks(OfferType type, const std::string& encoding, bridge::Metadata& metadata) {
  const int number = static_cast<int>(type);
  const auto function = [&](const char* name, const std::string& types, auto* address) {
    metadata.functions.push_back(
        {fmt::format("{}{}", name, number), types, reinterpret_cast<void*>(address)});
  };
  // The row gives the types, which GCC's runtime could not parse.
  const auto method = [&](const std::string& selector, const std::string& types, auto* address) {
    Class cls = [FuzzSink class];
    class_addMethod(selector[0] == '+' ? object_getClass(cls) : cls,
                    sel_registerName(selector.c_str() + 1),
                    reinterpret_cast<IMP>(reinterpret_cast<void*>(address)), "v@:");
    metadata.methods.push_back({"FuzzSink", selector, types, !selector.ends_with(':')});
  };
  function("fuzzTake", "v@@@?<i@?i>" + encoding, Sink<T>::Function);
  function("fuzzEcho", encoding + encoding, Sink<T>::Echo);
  function("fuzzAsk", "v@?<" + encoding + "@?>", Sink<T>::Ask);
  function("fuzzCells", "^" + encoding, Sink<T>::Cells);
  function("fuzzRecordCells", "v", Sink<T>::RecordCells);
  method(fmt::format("+take{}::", number), "v@:@" + encoding, Sink<T>::Method);
  method(fmt::format("-initWithValue{}:", number), "@@:" + encoding, Sink<T>::Initializer);
  method(fmt::format("+fixed{}", number), encoding + "@:", Sink<T>::Getter);
  for (const char sign : {'+', '-'}) {
    method(fmt::format("{}slot{}", sign, number), encoding + "@:", Sink<T>::Getter);
    method(fmt::format("{}setSlot{}:", sign, number), "v@:" + encoding, Sink<T>::Setter);
  }
}

void RecordFirst(NSArray* array) { Sink<id>::Record([array objectAtIndex:0]); }

// False if `offer` skips such a line.
bool BeginOffer(id object, int kind, int type, int way, int n) {
  const Action action = {.opcode = Opcode::kOffer, .arguments = {0, kind, type, way, n}};
  if (!WhyNotOffered(action).empty()) return false;
  unlisted = new UnlistedOffer{action, object, {}};
  return true;
}

// `refusal` is the message of the exception, if there was one. Returns nil, or what was wrong.
NSString* EndOffer(NSString* refusal, bool shares_properties) {
  const std::unique_ptr<UnlistedOffer> offer(std::exchange(unlisted, nullptr));
  const Reply reply = {.status = refusal == nil ? Reply::Status::kReturned : Reply::Status::kError,
                       .number = shares_properties ? 1 : 0,
                       .text = refusal == nil ? "" : [refusal UTF8String]};
  const auto mismatch = offers::Judge(offer->action, reply, offer->deliveries);
  if (!mismatch) return nil;
  return [NSString
      stringWithUTF8String:fmt::format("{}; expected: {}", mismatch->found, mismatch->expected)
                               .c_str()];
}

}  // namespace

bridge::Metadata DefineSinks() {
  using enum OfferType;
  bridge::Metadata metadata = {.functions = {Declared("fuzzRecordFirst", "v@", RecordFirst),
                                             Declared("fuzzBeginOffer", "B@iiii", BeginOffer),
                                             Declared("fuzzEndOffer", "@@B", EndOffer)}};
  AddSinks<bool>(kBool, "B", metadata);
  AddSinks<int8_t>(kInt8, "c", metadata);
  AddSinks<uint8_t>(kUint8, "C", metadata);
  AddSinks<int16_t>(kInt16, "s", metadata);
  AddSinks<uint16_t>(kUint16, "S", metadata);
  AddSinks<int32_t>(kInt32, "i", metadata);
  AddSinks<uint32_t>(kUint32, "I", metadata);
  AddSinks<int64_t>(kInt64, "q", metadata);
  AddSinks<uint64_t>(kUint64, "Q", metadata);
  AddSinks<float>(kFloat, "f", metadata);
  AddSinks<double>(kDouble, "d", metadata);
  AddSinks<id>(kObject, "@", metadata);
  AddSinks<id>(kArray, R"(@"NSArray")", metadata);
  AddSinks<Class>(kClass, "#", metadata);
  AddSinks<SEL>(kSelector, ":", metadata);
  AddSinks<Block>(kBlock, "@?<i@?i>", metadata);
  AddSinks<const char*>(kCString, "*", metadata);
  AddSinks<int32_t*>(kPointer, "^v", metadata);
  AddSinks<int32_t*>(kIntPointer, "^i", metadata);
  AddSinks<Point>(kStruct, "{CGPoint=dd}", metadata);
  return metadata;
}

}  // namespace bridgefuzz
