// Of Foundation.

#import <Foundation/Foundation.h>
#include <fmt/format.h>

#include <memory>
#include <string>

#include "fuzzers/fixtures/objc/fixtures.h"
#include "probes/probe.h"
#include "runtime/interop/metadata.h"
#include "runtime/interop/reflection.h"
#include "runtime/objc/exception.h"
#include "runtime/objc/foundation.h"

namespace bridgefuzz {
namespace {

namespace objc = bridge::objc;

// `selector` starts with its + or -.
void ExpectMember(const std::string& class_name, const std::string& selector, bool is_accessor,
                  bridge::Surface surface = bridge::Surface::kMethods) {
  const Class cls = objc_lookUpClass(class_name.c_str());
  if (cls == Nil) FailProbe("a class " + class_name);
  const auto& members = selector[0] == '+' ? bridge::ClassMembers::OfClass(cls, surface)
                                           : bridge::ClassMembers::OfInstances(cls, surface);
  const bridge::Member* member = members.Find(bridge::ScriptName(selector.substr(1)));
  if (member != nullptr && member->is_accessor() == is_accessor &&
      member->methods.front().signature != nullptr) {
    return;
  }
  FailProbe(fmt::format("{} of {} to be a usable {}", selector, class_name,
                        is_accessor ? "accessor" : "method"));
}

void MembersAreAsTheTableSays() {
  PROBE_THAT(!bridge::Declare(bridge::FoundationMetadata()));
  for (const bridge::MethodDeclaration& row : bridge::FoundationMetadata().methods) {
    // Such a row is for whichever classes have the method.
    if (row.class_name != "NSObject") ExpectMember(row.class_name, row.selector, row.accessor);
  }
  ExpectMember("NSArray", "-count", true);
  ExpectMember("NSObject", "-retainCount", false);
  ExpectMember("NSNumber", "-charValue", false);
  ExpectMember("NSNumber", "-charValue", true, bridge::Surface::kNativeScript);
  ExpectMember("NSXMLParser", "-delegate", true, bridge::Surface::kNativeScript);
  ExpectMember("NSXMLParser", "-parse", false, bridge::Surface::kNativeScript);
}

void StringsCrossUnchanged() {
  using namespace std::string_view_literals;
  for (const std::u16string_view text : {u""sv, u"a\0b"sv, u"\uFEFFmark"sv, u"é\U0001F9EA"sv}) {
    std::u16string back;
    objc::ReadString(objc::MakeString(text), back);
    PROBE_THAT(back == text);
  }
}

void BooleansHaveTheirOwnClass() {
  PROBE_THAT(objc::IsBoolean([NSNumber numberWithBool:YES]));
  PROBE_THAT(objc::IsBoolean([NSNumber numberWithBool:NO]));
  PROBE_THAT(!objc::IsBoolean([NSNumber numberWithChar:1]));
  PROBE_THAT(!objc::IsBoolean([NSNumber numberWithInt:0]));
}

void StructsAreReturned() {
  NSValue* value = [NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)];
  const NSRect rectangle = objc::Call<NSRect>(objc::Dispatcher(true), value, @selector(rectValue));
  PROBE_THAT(rectangle.origin.x == 1 && rectangle.size.height == 4);
  PROBE_THAT(bridge::Signature::Of(fmt::format("{}@:", @encode(NSRect))) != nullptr);
}

void ExceptionsUnwindCppFrames() {
  auto owned = std::make_shared<int>();
  const auto raise = [](const void* context) {
    const std::shared_ptr<int> copy = *static_cast<const std::shared_ptr<int>*>(context);
    [[NSArray array] objectAtIndex:1];
  };
  NSException* exception = objc::CatchException(raise, &owned);
  PROBE_THAT([[exception name] isEqual:NSRangeException]);
  PROBE_THAT(owned.use_count() == 1);
}

void PrimitivesMakeACollection() {
  size_t (*const count)(id, SEL) = [](id, SEL) -> size_t { return 2; };
  id (*const element)(id, SEL, size_t) = [](id, SEL, size_t index) -> id {
    return [NSNumber numberWithUnsignedLong:index];
  };
  const objc::Carrier<std::shared_ptr<int>> arrays("ProbedArray", [NSArray class], {
    {
      @selector(count), objc::AsImplementation(count), "Q@:"
    }
    , { @selector(objectAtIndex:), objc::AsImplementation(element), "@@:Q" }
  });
  const auto payload = std::make_shared<int>();
  @autoreleasepool {
    const objc::Retained array = arrays.Make(std::make_unique<std::shared_ptr<int>>(payload));
    PROBE_THAT([[[NSArray arrayWithArray:array.get()] lastObject] intValue] == 1);
    int visits = 0;
    for (id number in array.get()) PROBE_THAT([number intValue] == visits++);
    PROBE_THAT(visits == 2);
  }
  PROBE_THAT(payload.use_count() == 1);
}

void CollectionsCanChangeClass() {
  static int deallocations;
  void (*const dealloc)(id, SEL) = [](id self, SEL selector) {
    ++deallocations;
    const Class concrete = class_getSuperclass(object_getClass(self));
    objc::Call<void>(class_getMethodImplementation(concrete, selector), self, selector);
  };
  NSMutableArray* array = [NSMutableArray new];
  NSMutableDictionary* dictionary = [NSMutableDictionary new];
  NSMutableData* data = [[NSMutableData alloc] initWithBytes:"abc" length:3];
  const std::initializer_list<id> all = {array, dictionary, data};
  for (id object : all) {
    object_setClass(object, objc::RegisterClass({"ProbedCollection",
                                                 object_getClass(object),
                                                 {{sel_registerName("dealloc"),
                                                   objc::AsImplementation(dealloc), "v@:"}}}));
    PROBE_THAT([[object retain] retainCount] == 2);
    [object release];
  }
  [array addObject:@"element"];
  [dictionary setObject:@"value" forKey:@"key"];
  PROBE_THAT([array count] == 1 && [dictionary count] == 1 && [data length] == 3);
  for (id object : all) [object release];
  PROBE_THAT(deallocations == 3);
}

void WeakTablesListOnlyTheLiving() {
  NSHashTable* table = [NSHashTable weakObjectsHashTable];
  NSObject* survivor = [NSObject new];
  @autoreleasepool {
    [table addObject:survivor];
    [table addObject:[[NSObject new] autorelease]];
    PROBE_THAT([[table allObjects] count] == 2);
  }
  PROBE_THAT([survivor retainCount] == 1);
  PROBE_THAT([[table allObjects] count] == 1);
}

}  // namespace

std::vector<Probe> FoundationProbes() {
  return {
      {"members", "Foundation has the methods and accessors that the metadata table names",
       "`exercise` lines and the specs", MembersAreAsTheTableSays},
      {"strings", "NSString keeps NULs, byte-order marks and surrogate pairs", "passing strings",
       StringsCrossUnchanged},
      {"booleans", "an NSNumber's class says whether it is a boolean", "returning true and false",
       BooleansHaveTheirOwnClass},
      {"structs", "a large struct is returned as the message function expects", "CGRect results",
       StructsAreReturned},
      {"exceptions", "an exception from Foundation runs C++ destructors on its way to @catch",
       "turning NSExceptions into Errors", ExceptionsUnwindCppFrames},
      {"adapters", "an NSArray subclass needs only its two primitives, and no initializer",
       "passing arrays, objects and buffers", PrimitivesMakeACollection},
      {"tracked-collections", "Foundation's mutable collections survive a change of class",
       "native arrays, dictionaries and data in cases", CollectionsCanChangeClass},
      {"weak-table", "a weak NSHashTable retains nothing, and lists only living members",
       "the specs", WeakTablesListOnlyTheLiving},
  };
}

}  // namespace bridgefuzz
