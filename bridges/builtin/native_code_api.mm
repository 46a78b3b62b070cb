#include "bridges/builtin/native_code_api.h"

#include <Block.h>
#import <Foundation/Foundation.h>
#include <fmt/format.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bridges/builtin/script_api.h"
#include "runtime/objc/block.h"

// Linux cannot make protocols at run time.
@protocol FuzzHearing
- (unsigned char)fuzzHears:(int)volume;
@end

@protocol FuzzListening <FuzzHearing>
@optional
- (int)fuzzVolume;
- (void)setFuzzVolume:(int)volume;
@end

namespace bridgefuzz {
namespace {

// ---- Bodies ----
//
// Each is declared under many types. A Word stands for any that one register carries.
namespace bodies {

using Word = uintptr_t;

const char kKept = 0;

id SelectorName(id /*self*/, SEL selector) {
  return [NSString stringWithUTF8String:sel_getName(selector)];
}
Word First(id /*self*/, SEL /*selector*/, Word first) { return first; }
Word AllOnes() { return ~Word{0}; }
Word Identity(Word word) { return word; }
Class ClassOf(id object) { return object_getClass(object); }
id Fresh() { return [NSObject new]; }
id Autoreleased() { return [[NSObject new] autorelease]; }

id Kept(id self, SEL /*selector*/) { return objc_getAssociatedObject(self, &kKept); }
void Keep(id self, SEL /*selector*/, id object) {
  objc_setAssociatedObject(self, &kKept, object == nil ? [NSNull null] : object,
                           OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

// It keeps its selector's name.
id Initialize(id self, SEL selector) {
  Keep(self, selector, SelectorName(self, selector));
  return self;
}
id GiveUp(id self, SEL /*selector*/) {
  [self release];
  return nil;
}

void ConsumeFirst(id /*self*/, SEL /*selector*/, id first) { [first release]; }
void ConsumeSecond(id /*self*/, SEL /*selector*/, id /*first*/, id second) { [second release]; }

Word Store(id /*self*/, SEL /*selector*/, Word result, id stored, id* out) {
  if (out != nullptr && stored != nil) *out = stored;
  return result;
}
void Raise(id /*self*/, SEL /*selector*/, id thrown) { @throw thrown; }

// Says whether it was given a block.
bool Call(id /*self*/, SEL /*selector*/, void (^block)()) {
  if (block != nullptr) block();
  return block != nullptr;
}
id CallAndRetain(id object, void (^block)()) {
  block();
  return [object retain];
}
// It keeps what the first gives, and then raises `thrown` unless that is nil.
void CallBoth(id self, SEL selector, int (^first)(), int (^second)(), id thrown) {
  Keep(self, selector, [NSNumber numberWithInt:first()]);
  second();
  if (thrown != nil) @throw thrown;
}
id Adder(int addend) {
  return [(id)Block_copy(^(int number) {
    return (number + addend) % 1000;
  }) autorelease];
}
void* FunctionOfBlock(id block) { return bridge::objc::BlockFunction(block); }

// Counts by fast enumeration.
size_t Enumerate(id collection) {
  size_t count = 0;
  for (id element in collection) count += element != nil ? 1 : 0;
  return count;
}

// The compiler's word on how these are passed.
struct Small {
  float real;
  int8_t bytes[3];  // NOLINT(modernize-avoid-c-arrays): it stands for C's.
};
struct Large {
  uint8_t byte;
  double real;
  Small small;
};
id Describe(int8_t a, double b, uint16_t c, float d, Small e, int64_t f, Large g, int16_t h,
            uint32_t i, uint8_t j, int32_t k, bool l) {
  const std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {}", a, b, c, d, e.real, e.bytes[2], f,
                  g.real, g.small.bytes[1], h, i, j, k, l);
  return [NSString stringWithUTF8String:text.c_str()];
}
Small MakeSmall(id /*self*/, SEL /*selector*/, int8_t byte) { return {0.5F, {1, 2, byte}}; }
Large MakeLarge(id self, SEL selector, int8_t byte) {
  return {200, 1.5, MakeSmall(self, selector, byte)};
}

}  // namespace bodies

void* AddressOfBody(const char* name) {
  const auto at = [](auto* function) { return reinterpret_cast<void*>(function); };
  static const auto* const addresses = new std::map<std::string_view, void*>{
      {"send", at(objc_msgSend)},
      {"selector-name", at(bodies::SelectorName)},
      {"first", at(bodies::First)},
      {"all-ones", at(bodies::AllOnes)},
      {"identity", at(bodies::Identity)},
      {"class-of", at(bodies::ClassOf)},
      {"fresh", at(bodies::Fresh)},
      {"autoreleased", at(bodies::Autoreleased)},
      {"kept", at(bodies::Kept)},
      {"keep", at(bodies::Keep)},
      {"initialize", at(bodies::Initialize)},
      {"give-up", at(bodies::GiveUp)},
      {"consume-first", at(bodies::ConsumeFirst)},
      {"consume-second", at(bodies::ConsumeSecond)},
      {"store", at(bodies::Store)},
      {"raise", at(bodies::Raise)},
      {"call", at(bodies::Call)},
      {"call-and-retain", at(bodies::CallAndRetain)},
      {"call-both", at(bodies::CallBoth)},
      {"adder", at(bodies::Adder)},
      {"function-of-block", at(bodies::FunctionOfBlock)},
      {"enumerate", at(bodies::Enumerate)},
      {"describe", at(bodies::Describe)},
      {"make-small", at(bodies::MakeSmall)},
      {"make-large", at(bodies::MakeLarge)},
  };
  return addresses->at(name);
}

// A constant's variable must outlast the process's table.
const void* AddressOfConstant() {
  static constexpr std::array<int32_t, 2> kConstant = {-2, 7};
  return kConstant.data();
}

// ---- Declarations, from objects with the fields of bridge.h's rows ----

class Fields {
 public:
  explicit Fields(NSDictionary* row) : row_(row) {}

  std::string Text(const char* key) const { return At(key) == nil ? "" : [At(key) UTF8String]; }
  int64_t Number(const char* key) const { return At(key) == nil ? 0 : [At(key) longLongValue]; }
  bool Flag(const char* key) const { return Number(key) != 0; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a script's number is all there is.
  void* Address() const { return reinterpret_cast<void*>(Number("address")); }
  bridge::Ownership Result() const { return static_cast<bridge::Ownership>(Number("result")); }

  template <typename Convert>
  auto List(const char* key, Convert convert) const {
    std::vector<decltype(convert(nil))> list;
    for (NSUInteger i = 0; At(key) != nil && i < [At(key) count]; ++i)
      list.push_back(convert([At(key) objectAtIndex:i]));
    return list;
  }
  template <typename Convert>
  auto Rows(const char* key, Convert convert) const {
    return List(key, [convert](id row) { return convert(Fields(row)); });
  }

 private:
  id At(const char* key) const { return [row_ objectForKey:[NSString stringWithUTF8String:key]]; }

  NSDictionary* row_;
};

bridge::MethodDeclaration MethodOf(Fields row) {
  return {.class_name = row.Text("className"),
          .selector = row.Text("selector"),
          .types = row.Text("types"),
          .accessor = row.Flag("accessor"),
          .result = row.Result(),
          .requires_blocks = row.Flag("requiresBlocks"),
          .consumed = row.List("consumed", [](id index) -> size_t { return [index intValue]; }),
          .property = row.Text("property"),
          .setter = row.Text("setter"),
          .is_property = row.Flag("isProperty"),
          .wraps_result = row.Flag("wrapsResult")};
}

bridge::FunctionDeclaration FunctionOf(Fields row) {
  return {row.Text("name"), row.Text("types"), row.Address(), row.Result()};
}

bridge::ConstantDeclaration ConstantOf(Fields row) {
  return {row.Text("name"), row.Text("type"), row.Address()};
}

bridge::StructDeclaration StructOf(Fields row) {
  return {row.Text("name"), row.Text("type"),
          row.List("fields", [](id field) -> std::string { return [field UTF8String]; })};
}

bridge::EnumDeclaration EnumOf(Fields row) {
  return {row.Text("name"), row.Rows("members", [](Fields member) {
            return bridge::EnumDeclaration::Member{member.Text("name"), member.Number("value")};
          })};
}

// Returns nil, or the reason why it was refused.
NSString* DeclareRows(NSDictionary* metadata) {
  const Fields tables(metadata);
  const std::optional<std::string> problem =
      bridge::Declare({tables.Rows("methods", MethodOf), tables.Rows("functions", FunctionOf),
                       tables.Rows("constants", ConstantOf), tables.Rows("structs", StructOf),
                       tables.Rows("enums", EnumOf)});
  return problem ? [NSString stringWithUTF8String:problem->c_str()] : nil;
}

// Each of `methods` has a `selector`, the types that are to be `reflected`, and a `body`.
void DefineClass(const char* name, Class superclass, NSArray* methods) {
  Class cls = objc_allocateClassPair(superclass, name, 0);
  objc_registerClassPair(cls);
  for (NSUInteger i = 0; i < [methods count]; ++i) {
    const Fields method([methods objectAtIndex:i]);
    const std::string selector = method.Text("selector");
    class_addMethod(selector[0] == '+' ? object_getClass(cls) : cls,
                    sel_registerName(selector.c_str() + 1),
                    reinterpret_cast<IMP>(AddressOfBody(method.Text("body").c_str())),
                    method.Text("reflected").c_str());
  }
}

Protocol* ListeningProtocol() { return @protocol(FuzzListening); }

}  // namespace

bridge::Metadata NativeCodeApi() {
  return {.methods = {{"<FuzzHearing>", "-fuzzHears:", "B@:i"}},
          .functions = {
              Declared("fuzzAddressOfBody", "Q*", AddressOfBody),
              Declared("fuzzAddressOfConstant", "Q", AddressOfConstant),
              Declared("fuzzDeclare", "@@", DeclareRows),
              Declared("fuzzDefineClass", "v*#@", DefineClass),
              Declared("fuzzListeningProtocol", "@", ListeningProtocol),
          }};
}

}  // namespace bridgefuzz
