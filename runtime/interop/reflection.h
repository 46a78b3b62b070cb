#ifndef RUNTIME_INTEROP_REFLECTION_H_
#define RUNTIME_INTEROP_REFLECTION_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bridge.h"
#include "runtime/interop/signature.h"
#include "runtime/objc/classes.h"

namespace bridge {

// One method, as reflection and the metadata table together describe it.
struct NativeMethod {
  enum class Family : uint8_t {
    kNone,
    kInit,  // Also consumes its receiver.
    kNew,
    kCopy,
    kRelease,  // -release and -autorelease.
    kDealloc,
    kPerform,  // Its true result is that of the method it performs.
  };

  // `owner` is a metaclass for a class method. `cls` is the class in either case. `protocol` is the
  // one that the method is from, if the class does not have it yet.
  static NativeMethod Describe(Class cls, Class owner, const objc::MethodDescription& reflected,
                               Surface surface, std::string_view protocol = {});

  Class owner = Nil;
  SEL selector = nullptr;
  std::string reflected_types;
  const Signature* signature = nullptr;  // Null if scripts cannot call it.
  size_t argument_count = 0;
  Family family = Family::kNone;
  bool returns_retained = false;
  bool ends_in_error = false;
  bool is_declared = false;  // By a header, or a row of the table.
  bool is_accessor = false;
  bool is_property = false;  // On NativeScript's surface it is an accessor.
  bool wraps_result = false;
  bool requires_blocks = false;
  // It takes only objects and numbers, passes all in registers, and changes no ownership.
  bool is_plain = false;
  std::vector<size_t> consumed = {};  // Indices into the signature's parameters.
  std::string property = {};          // As in its MethodDeclaration.
  std::string setter = {};
};

// What one JavaScript name stands for: methods that differ in their argument count, or a getter and
// perhaps a setter.
struct Member {
  std::vector<NativeMethod> methods;

  bool is_accessor() const { return methods.front().is_accessor; }
};

// "setValue:forKey:" gives "setValueForKey".
std::string ScriptName(std::string_view selector);

// The members that a class, or a metaclass, adds to or changes in what it inherits. Each is made at
// the first use of its class, never changes, and lasts as long as the process.
class ClassMembers {
 public:
  static const ClassMembers& OfInstances(Class cls, Surface surface) {
    return Of(cls, cls, surface);
  }
  static const ClassMembers& OfClass(Class cls, Surface surface) {
    return Of(cls, object_getClass(objc::AsObject(cls)), surface);
  }

  const std::map<std::string, Member, std::less<>>& own() const { return own_; }

  // Inherited ones too.
  const Member* Find(std::string_view name) const;
  const NativeMethod* FindMethod(std::string_view selector) const;
  const ClassMembers* inherited() const { return inherited_; }

 private:
  ClassMembers(Class cls, Class owner, Surface surface, const ClassMembers* inherited);

  static const ClassMembers& Of(Class cls, Class owner, Surface surface);
  void Add(NativeMethod method);
  void AddSetters();
  void AddInheritedOverloads();

  const ClassMembers* inherited_;
  std::map<std::string, Member, std::less<>> own_;
};

}  // namespace bridge

#endif  // RUNTIME_INTEROP_REFLECTION_H_
