#include "runtime/objc/classes.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <climits>
#include <mutex>
#include <unordered_map>

#include "runtime/schedule/points.h"

namespace bridge::objc {
namespace {

// Only extended classes respond to it.
SEL ExtendedMarker() { return Selector<".bridgeExtended">(); }

void Mark(id /*self*/, SEL /*selector*/) {}

// A class that counts its own references may send itself -dealloc, and the runtime then never
// learns that the object is dying. So its extended instances have a flag, which goes with them.
constexpr const char* kDyingVariable = "_bridgeDying";

bool CountsItsOwnReferences(Class cls) {
  const SEL release = Selector<"release">();
  return class_getMethodImplementation(cls, release) !=
         class_getMethodImplementation(ClassNamed<"NSObject">(), release);
}

// Null if the object has none.
uintptr_t* DyingFlagOf(id object) {
  const Class cls = object_getClass(object);
  Ivar variable = IsExtended(cls) ? class_getInstanceVariable(cls, kDyingVariable) : nullptr;
  if (variable == nullptr) return nullptr;
  return reinterpret_cast<uintptr_t*>(reinterpret_cast<char*>(object) + ivar_getOffset(variable));
}

void DeallocHook(id self, SEL selector) {
  NoteDeallocating(self);
  Call<void>(class_getMethodImplementation(NativeBase(object_getClass(self)), selector), self,
             selector);
}

// The runtime checks a name as a class is allocated and takes it as the class is registered, so
// this lock spans both. It is a leaf: nothing under it sends a message.
struct Names {
  Mutex mutex{"class names"};
  std::unordered_map<std::string, unsigned> last_suffix;
};

}  // namespace

std::string SetterOf(std::string_view getter) {
  std::string setter = "set" + std::string(getter) + ":";
  setter[3] = static_cast<char>(std::toupper(static_cast<unsigned char>(setter[3])));
  return setter;
}

std::vector<MethodDescription> MethodsOf(Class cls) {
  unsigned count = 0;
  const MallocPointer<Method> list(class_copyMethodList(cls, &count));
  std::vector<MethodDescription> methods;
  methods.reserve(count);
  for (Method method : std::span(list.get(), count)) {
    if (const char* types = method_getTypeEncoding(method)) {
      methods.push_back({method_getName(method), types});
    }
  }
  return methods;
}

std::vector<MethodDescription> MethodsOf(Protocol* protocol) {
  std::vector<MethodDescription> methods;
  unsigned count = 0;
  for (const BOOL required : {YES, NO}) {
    const MallocPointer<objc_method_description> list(
        protocol_copyMethodDescriptionList(protocol, required, YES, &count));
    for (const objc_method_description& method : std::span(list.get(), list ? count : 0)) {
      methods.push_back({method.name, method.types});
    }
  }
  return methods;
}

std::vector<Protocol*> ProtocolsOf(Protocol* protocol) {
  unsigned count = 0;
  const MallocPointer<Protocol*> adopted(protocol_copyProtocolList(protocol, &count));
  return {adopted.get(), adopted.get() + (adopted ? count : 0)};
}

Class RegisterClass(const ClassDefinition& definition) {
  static auto* const names = new Names();
  const std::lock_guard lock(names->mutex);
  Class cls = objc_allocateClassPair(definition.superclass, definition.name.c_str(), 0);
  while (cls == Nil) {
    // A class is never unregistered, so no suffix up to the last one used can be free.
    const std::string name =
        definition.name + std::to_string(++names->last_suffix[definition.name]);
    cls = objc_allocateClassPair(definition.superclass, name.c_str(), 0);
  }
  if (definition.pointer_variable != nullptr) {
    class_addIvar(cls, definition.pointer_variable, sizeof(void*), std::countr_zero(alignof(void*)),
                  "^v");
  }
  for (const MethodDefinition& method : definition.methods) {
    class_addMethod(cls, method.selector, method.implementation, method.types.c_str());
  }
  for (Protocol* protocol : definition.protocols) class_addProtocol(cls, protocol);
  SchedulePoint("class-register");
  objc_registerClassPair(cls);
  return cls;
}

Class RegisterExtendedClass(ClassDefinition definition) {
  definition.methods.push_back({ExtendedMarker(), AsImplementation(Mark), "v@:"});
  if (!IsExtended(definition.superclass) && CountsItsOwnReferences(definition.superclass)) {
    definition.pointer_variable = kDyingVariable;
    const bool has_dealloc = std::ranges::any_of(definition.methods, [](const auto& method) {
      return sel_isEqual(method.selector, Selector<"dealloc">()) != 0;
    });
    if (!has_dealloc)
      definition.methods.push_back({Selector<"dealloc">(), AsImplementation(DeallocHook), "v@:"});
  }
  return RegisterClass(definition);
}

bool IsExtended(Class cls) { return class_respondsToSelector(cls, ExtendedMarker()) != 0; }

Class NativeBase(Class cls) {
  while (IsExtended(cls)) cls = class_getSuperclass(cls);
  return cls;
}

bool IsDeallocating(id object) {
  if (_objc_rootIsDeallocating(object)) return true;
  const uintptr_t* flag = DyingFlagOf(object);
  if (flag != nullptr) return *flag != 0;
  // This is how a class that counts its own references tells the runtime, if it does.
  return class_respondsToSelector(object_getClass(object), Selector<"_isDeallocating">()) != 0 &&
         Send<"_isDeallocating", BOOL>(object) != 0;
}

void NoteDeallocating(id object) {
  if (_objc_rootIsDeallocating(object)) return;
  if (uintptr_t* flag = DyingFlagOf(object)) *flag = 1;
}

size_t RealRetainCount(id object) {
  if (IsTaggedPointer(object)) return SIZE_MAX;
  const SEL selector = Selector<"retainCount">();
  return Call<size_t>(class_getMethodImplementation(NativeBase(object_getClass(object)), selector),
                      object, selector);
}

// Singletons answer with the largest value of one integer type or another.
bool IsImmortal(id object) { return RealRetainCount(object) >= INT_MAX; }

}  // namespace bridge::objc
