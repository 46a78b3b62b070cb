#include "bridges/builtin/project_classes.h"

#import <Foundation/Foundation.h>
#include <fmt/format.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <string_view>

#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/objc/tracking.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

Class ClassOf(int32_t index) { return objc_lookUpClass(TheCatalog().classes[index].name.c_str()); }

bool IsExtended(Class cls) { return std::string_view(class_getName(cls)).starts_with("Fuzz_"); }

}  // namespace

[[clang::no_sanitize("function")]] bool TrackInstance(NameId name, int32_t cls, bool is_extended,
                                                      void* object) {
  id instance = static_cast<id>(object);
  // An observed object's own class is a subclass that it may leave again.
  if (![instance isKindOfClass:ClassOf(cls)] || IsExtended([instance class]) != is_extended ||
      Ledger::Get().NameOf(object) != kStranger) {
    return false;
  }
  for (const std::string& selector : TheCatalog().classes[cls].setup) {
    SEL message = sel_registerName(selector.c_str());
    const auto send = reinterpret_cast<void (*)(id, SEL)>(objc_msgSend);
    send(instance, message);
  }
  // A class cluster's instances are of some other class. A JS subclass forwards to the listed one.
  TrackInstances(is_extended ? ClassOf(cls) : [instance class]);
  Ledger::Get().Track(object, name);
  return true;
}

bool TrackNewInstance(NameId name, int32_t cls, bool is_extended, void* object) {
  if (TrackInstance(name, cls, is_extended, object)) return true;
  if (TheCatalog().classes[cls].is_declared) return false;
  RefuseProject(
      fmt::format("classes.{}: its -init returns {}", TheCatalog().classes[cls].name,
                  object == nullptr ? "nil" : "a shared instance, or one of another class"));
}

void CreateInstance(NameId name, int32_t cls) {
  RunReportingExceptions([&] {
    id made = [[ClassOf(cls) alloc] init];
    if (TrackNewInstance(name, cls, false, made)) return;
    [made release];
    [NSException raise:NSGenericException format:@"-init gave no new instance"];
  });
}

void RetainArguments(NameId keeper, const Action& call) {
  const auto object = [](NameId name) { return static_cast<id>(Ledger::Get().AddressOf(name)); };
  for (const Operand& operand : call.Operands()) {
    if (operand.form == Form::kObject && object(keeper) != nil)
      RetainForLifeOf(object(keeper), object(operand.value));
  }
}

bool RunReportingExceptions(const std::function<void()>& work) {
  @autoreleasepool {
    @try {
      work();
      return true;
    } @catch (NSException* exception) {
      const char* reason = [[exception reason] UTF8String];
      Ledger::Get().Record(
          Reply{.status = Reply::Status::kRaised, .text = reason != nullptr ? reason : ""});
      return false;
    }
  }
}

}  // namespace bridgefuzz
