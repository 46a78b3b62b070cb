#include "bridges/builtin/reflection.h"

#import <Foundation/Foundation.h>
#include <fmt/format.h>
#include <objc/runtime.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "project/loader.h"

namespace bridgefuzz {
namespace {

bool Inherits(Class cls, const std::string& ancestor) {
  while (cls != Nil && class_getName(cls) != ancestor) cls = class_getSuperclass(cls);
  return cls != Nil;
}

// What a parameter of this type can be given.
FormSet FormsFor(std::string_view type) {
  using enum Form;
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
    return row.selector == selector && !row.types.empty() && Inherits(cls, row.class_name);
  });
}

// Says whether the class has the method, if a header declares it.
bool ReflectOnMethod(Class cls, Routine& routine) {
  const bool of_class = routine.title.starts_with('+');
  SEL selector = sel_registerName(routine.name.c_str());
  Method method =
      of_class ? class_getClassMethod(cls, selector) : class_getInstanceMethod(cls, selector);
  if (routine.is_declared) return method != nullptr;

  const std::string where =
      fmt::format("classes.{}.methods.{}{}", class_getName(cls), of_class ? "+" : "", routine.name);
  if (method == nullptr)
    RefuseProject(
        fmt::format("{}: the class has no such {} method", where, of_class ? "class" : "instance"));
  if (std::ranges::count(kLifetimeSelectors, routine.name) > 0)
    RefuseProject(where + ": the case's own operations make, retain and release objects");

  const std::vector<std::string> types = TypesOf(method);
  const bool listed = !routine.parameters.empty();
  routine.uses_structs =
      std::ranges::any_of(types, [](const std::string& type) { return type.starts_with('{'); });
  routine.parameters.resize(std::ranges::count(routine.name, ':'));
  for (size_t i = 0; i < routine.parameters.size(); ++i) {
    const std::string& type = types.at(i + 3);
    const FormSet possible = FormsFor(type);
    Parameter& parameter = routine.parameters[i];
    FormSet& forms = parameter.forms;
    if (!listed) {
      forms = possible;
      // Most methods do not expect nil, and an encoding does not say which do.
      if (forms != FormSet{Form::kNil}) forms.Remove(Form::kNil);
      // BOOL is one of these, by platform.
      if (type == "B" || type == "c" || type == "C") parameter.numbers = {0, 1};
    } else if ((forms & possible) != forms) {
      RefuseProject(fmt::format("{}.arguments[{}]: that does not fit the type {}", where, i, type));
    }
    if (forms.Has(Form::kBlock) && !HasDeclaredTypes(cls, routine.title.front() + routine.name)) {
      RefuseProject(where + ": reflection does not give the signature of its block; declare its "
                            "types under metadata.methods, as in \"v@:@?<v@?@>\"");
    }
  }
  return true;
}

// Each ignores whatever arguments it is called with.
intptr_t ReturnZero() { return 0; }
double ReturnZeroAsFloat() { return 0; }

void DefineStub(const std::string& name, const ProjectClass::Stub& stub) {
  Class cls = objc_allocateClassPair([NSObject class], name.c_str(), 0);
  if (cls == Nil) RefuseProject(fmt::format("native: the harness needs the class name {}", name));
  // The runtime has only the protocols that some code adopts or names.
  if (Protocol* protocol = objc_getProtocol(stub.protocol.c_str()))
    class_addProtocol(cls, protocol);
  for (const auto& [selector, types] : stub.methods) {
    void* zero = types.find_first_of("fd") == 0 ? reinterpret_cast<void*>(ReturnZeroAsFloat)
                                                : reinterpret_cast<void*>(ReturnZero);
    class_addMethod(cls, sel_registerName(selector.c_str()), reinterpret_cast<IMP>(zero),
                    types.c_str());
  }
  objc_registerClassPair(cls);
}

// One function overrides every selector that has its name in JavaScript, and not all of those may
// be fit for it.
void SpareNamesakes(Class cls, std::vector<Routine>& methods) {
  const auto script_name = [](std::string selector) {
    std::erase(selector, ':');
    std::ranges::transform(selector, selector.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return selector;
  };
  std::set<std::string> unlisted;
  for (; cls != Nil; cls = class_getSuperclass(cls)) {
    unsigned count = 0;
    const std::unique_ptr<Method, decltype(&std::free)> own(class_copyMethodList(cls, &count),
                                                            std::free);
    for (Method method : std::span(own.get(), count)) {
      const std::string selector = sel_getName(method_getName(method));
      if (std::ranges::count(methods, selector, &Routine::name) == 0)
        unlisted.insert(script_name(selector));
    }
  }
  for (Routine& method : methods) {
    if (method.is_declared && unlisted.contains(script_name(method.name)))
      method.can_be_overridden = false;
  }
}

void AbortAt(NSException* exception) {
  fmt::print(stderr, "uncaught exception: {}\n", [[exception description] UTF8String]);
  std::abort();
}

void ReflectOnClass(ProjectClass& listed) {
  if (listed.stub) DefineStub(listed.name, *listed.stub);
  Class cls = objc_lookUpClass(listed.name.c_str());
  if (cls == Nil && listed.is_declared) {
    listed = {.name = listed.name, .has_plain_init = false};
    return;
  }
  const std::string where = "classes." + listed.name;
  if (cls == Nil) RefuseProject(where + ": neither the native sources nor Foundation define it");
  if (!Inherits(class_getSuperclass(cls), "NSObject"))
    RefuseProject(where + ": it is no subclass of NSObject");
  for (const char* primitive : kPrimitiveClasses) {
    if (Inherits(cls, primitive)) RefuseProject(where + ": it reaches JavaScript as a primitive");
  }
  for (const std::string& selector : listed.setup) {
    if (class_getInstanceMethod(cls, sel_registerName(selector.c_str())) == nullptr)
      RefuseProject(fmt::format("{}.setup: the class has no instance method {}", where, selector));
  }
  for (std::vector<Routine>* list : {&listed.methods, &listed.makers, &listed.class_methods}) {
    std::vector<Routine> implemented;
    for (Routine& routine : *list) {
      if (ReflectOnMethod(cls, routine)) implemented.push_back(std::move(routine));
    }
    *list = std::move(implemented);
  }
  SpareNamesakes(cls, listed.methods);
}

}  // namespace

void ReflectOnProject() {
  if (!LoadProject().exists()) return;
  // GNUstep's handler exits, which leaves no stack. A project without headers may have stored the
  // ID of that.
  if (!LoadProject().headers.empty()) NSSetUncaughtExceptionHandler(AbortAt);
  Catalog catalog = TheCatalog();
  for (ProjectClass& listed : catalog.classes) ReflectOnClass(listed);
  SetCatalog(std::move(catalog));
}

// The compiler has put an offset after each type. GCC's method_getArgumentType() would take a block
// for two arguments.
std::vector<std::string> TypesOf(void* method) {
  std::vector<std::string> types(1);
  int depth = 0;
  for (const char letter : std::string_view(method_getTypeEncoding(static_cast<Method>(method)))) {
    const auto among = [letter](std::string_view letters) {
      return letters.find(letter) != std::string_view::npos;
    };
    if (among("{[(")) ++depth;
    if (among("}])")) --depth;
    if (types.back().empty() && among("rnNoORV")) continue;
    if (depth > 0 || !among("0123456789+-")) {
      types.back() += letter;
    } else if (!types.back().empty()) {
      types.emplace_back();
    }
  }
  if (types.back().empty()) types.pop_back();
  return types;
}

}  // namespace bridgefuzz
