#include "bridges/builtin/project_classes.h"

#import <Foundation/Foundation.h>
#include <fmt/format.h>
#include <objc/runtime.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/objc/tracking.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

Class ClassOf(int32_t index) { return objc_lookUpClass(TheCatalog().classes[index].name.c_str()); }

bool Inherits(Class cls, const std::string& ancestor) {
  while (cls != Nil && class_getName(cls) != ancestor) cls = class_getSuperclass(cls);
  return cls != Nil;
}

// The result, the receiver, the selector and each parameter. The compiler has put an offset after
// each. GCC's method_getArgumentType() would take a block for two arguments.
std::vector<std::string> TypesOf(Method method) {
  std::vector<std::string> types(1);
  int depth = 0;
  for (const char letter : std::string_view(method_getTypeEncoding(method))) {
    const auto among = [letter](std::string_view letters) {
      return letters.find(letter) != std::string_view::npos;
    };
    if (among("{[(")) ++depth;
    if (among("}])")) --depth;
    if (depth > 0 || !among("0123456789+-")) {
      types.back() += letter;
    } else if (!types.back().empty()) {
      types.emplace_back();
    }
  }
  return types;
}

// What a parameter of this type can be given.
FormSet FormsFor(std::string_view type) {
  using enum Form;
  type.remove_prefix(std::min(type.find_first_not_of("rnNoORV"), type.size()));
  if (type.starts_with("@?") || type.starts_with("^{?=^vii^?}"))
    return {kBlock, kNil};  // Or GCC's.
  if (type.starts_with('@')) return {kObject, kArray, kDictionary, kData, kString, kNumber, kNil};
  if (type.starts_with('*')) return {kString, kNil};
  if (type.starts_with(':')) return {kSelector, kNil};
  if (type.starts_with('{')) return {kStruct};
  return type.find_first_of("BcCsSiIlLqQfd") == 0 ? FormSet{kNumber} : FormSet{kNil};
}

bool HasDeclaredTypes(Class cls, const std::string& selector) {
  return std::ranges::any_of(LoadProject().metadata.methods, [&](const auto& row) {
    return row.selector == "-" + selector && !row.types.empty() && Inherits(cls, row.class_name);
  });
}

void ReflectOnMethod(Class cls, Routine& routine) {
  const std::string where = fmt::format("classes.{}.methods.{}", class_getName(cls), routine.name);
  Method method = class_getInstanceMethod(cls, sel_registerName(routine.name.c_str()));
  if (method == nullptr) RefuseProject(where + ": the class has no such instance method");
  const bool manages_memory =
      std::ranges::count(std::array{"retain", "release", "autorelease", "dealloc", "init"},
                         routine.name) > 0;
  if (manages_memory || routine.name.starts_with("initWith")) {
    RefuseProject(where + ": the case's own operations make, retain and release objects");
  }

  const std::vector<std::string> types = TypesOf(method);
  const bool listed = !routine.parameters.empty();
  routine.parameters.resize(std::ranges::count(routine.name, ':'));
  for (size_t i = 0; i < routine.parameters.size(); ++i) {
    const std::string& type = types.at(i + 3);
    const FormSet possible = FormsFor(type);
    FormSet& forms = routine.parameters[i].forms;
    if (!listed) {
      forms = possible;
      // Most methods do not expect nil, and an encoding does not say which do.
      if (forms != FormSet{Form::kNil}) forms.Remove(Form::kNil);
    } else if ((forms & possible) != forms) {
      RefuseProject(fmt::format("{}.arguments[{}]: that does not fit the type {}", where, i, type));
    }
    if (forms.Has(Form::kBlock) && !HasDeclaredTypes(cls, routine.name)) {
      RefuseProject(where + ": reflection does not give the signature of its block; declare its "
                            "types under metadata.methods, as in \"v@:@?<v@?@>\"");
    }
  }
}

}  // namespace

void ReflectOnProject() {
  if (!LoadProject().exists()) return;
  Catalog catalog = TheCatalog();
  for (ProjectClass& listed : catalog.classes) {
    Class cls = objc_lookUpClass(listed.name.c_str());
    const std::string where = "classes." + listed.name;
    if (cls == Nil) RefuseProject(where + ": neither the native sources nor Foundation define it");
    if (!Inherits(class_getSuperclass(cls), "NSObject"))
      RefuseProject(where + ": it is no subclass of NSObject");
    for (const char* primitive : {"NSString", "NSNumber", "NSDate", "NSNull"}) {
      if (Inherits(cls, primitive)) RefuseProject(where + ": it reaches JavaScript as a primitive");
    }
    for (Routine& method : listed.methods) ReflectOnMethod(cls, method);
  }
  SetCatalog(std::move(catalog));
}

void TrackInstance(NameId name, int32_t cls, void* object) {
  // A class cluster's instances are of some other class. A JS subclass forwards to the listed one.
  Class actual = object_getClass(static_cast<id>(object));
  TrackInstances(std::string_view(class_getName(actual)).starts_with("Fuzz_") ? ClassOf(cls)
                                                                              : actual);
  if (Ledger::Get().NameOf(object) != kStranger) {
    RefuseProject(fmt::format("classes.{}: its -init returns a shared instance",
                              class_getName(ClassOf(cls))));
  }
  Ledger::Get().Track(object, name);
}

void CreateInstance(NameId name, int32_t cls) {
  id made = [[ClassOf(cls) alloc] init];
  if (made == nil)
    RefuseProject(fmt::format("classes.{}: its -init returns nil", class_getName(ClassOf(cls))));
  TrackInstance(name, cls, made);
}

void RetainArguments(const Action& invocation) {
  const auto object = [](NameId name) { return static_cast<id>(Ledger::Get().AddressOf(name)); };
  for (const Operand& operand : invocation.Operands()) {
    if (operand.form == Form::kObject)
      RetainForLifeOf(object(invocation.arguments[0]), object(operand.value));
  }
}

}  // namespace bridgefuzz
