#ifndef RUNTIME_OBJC_CLASSES_H_
#define RUNTIME_OBJC_CLASSES_H_

#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/objc/payload.h"
#include "runtime/objc/retained.h"

namespace bridge::objc {

// The runtime's `copy` functions return memory from malloc.
struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
template <typename T>
using MallocPointer = std::unique_ptr<T, Free>;

// "count" gives "setCount:".
std::string SetterOf(std::string_view getter);

struct MethodDescription {
  SEL selector;
  std::string types;
};

// The methods that `cls` itself implements. Those of a category come first.
std::vector<MethodDescription> MethodsOf(Class cls);

// The instance methods that a protocol itself declares, required or optional.
std::vector<MethodDescription> MethodsOf(Protocol* protocol);
std::vector<Protocol*> ProtocolsOf(Protocol* protocol);

struct MethodDefinition {
  SEL selector;
  IMP implementation;
  std::string types;
};

struct ClassDefinition {
  std::string name;
  Class superclass;
  std::vector<MethodDefinition> methods = {};
  std::vector<Protocol*> protocols = {};
  const char* pointer_variable = nullptr;  // The name of an instance variable to add.
};

// Registers a class for good, under its name or, if that is taken, the first free numeric suffix.
Class RegisterClass(const ClassDefinition& definition);

// Registers a class whose instances count as extended, in every runtime.
Class RegisterExtendedClass(ClassDefinition definition);
bool IsExtended(Class cls);

// The nearest class, from `cls` up, that no script has had a hand in.
Class NativeBase(Class cls);

// Whether -dealloc has begun. The caller is inside it, or else owns the object.
bool IsDeallocating(id object);

// What an extended class's own -dealloc calls first.
void NoteDeallocating(id object);

// What native code counts, whatever a script's override of -retainCount says.
size_t RealRetainCount(id object);
bool IsImmortal(id object);

// A class whose instances each own one C++ `Payload`, which -dealloc destroys.
template <typename Payload>
class Carrier {
 public:
  Carrier(std::string name, Class superclass, std::vector<MethodDefinition> methods) {
    methods.push_back({Selector<"dealloc">(), AsImplementation(Dealloc), "v@:"});
    class_ = RegisterClass({.name = std::move(name),
                            .superclass = superclass,
                            .methods = std::move(methods),
                            .pointer_variable = kVariable});
  }

  // No initializer is sent: those of Foundation's abstract classes expect storage to fill.
  Retained Make(std::unique_ptr<Payload> payload) const {
    Retained instance = Retained::Adopt(Send<"alloc">(AsObject(class_)));
    Variable(instance.get()) = payload.release();
    DidMakePayload(instance.get());
    return instance;
  }

  bool Is(Class cls) const { return cls == class_; }

  // Null for an instance that someone else allocated.
  static PayloadUse<Payload> PayloadOf(id self) {
    return {self, [self] { return Variable(self); }};
  }

 private:
  static constexpr const char* kVariable = "_bridgePayload";

  static Payload*& Variable(id self) {
    Ivar variable = class_getInstanceVariable(object_getClass(self), kVariable);
    return *reinterpret_cast<Payload**>(reinterpret_cast<char*>(self) + ivar_getOffset(variable));
  }

  static void Dealloc(id self, SEL selector) {
    WillDisposeOfPayload(self);
    delete std::exchange(Variable(self), nullptr);
    Class above = object_getClass(self);
    while (class_getInstanceVariable(above, kVariable) != nullptr) {
      above = class_getSuperclass(above);
    }
    Call<void>(class_getMethodImplementation(above, selector), self, selector);
  }

  Class class_;
};

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_CLASSES_H_
