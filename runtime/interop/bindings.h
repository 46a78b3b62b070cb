#ifndef RUNTIME_INTEROP_BINDINGS_H_
#define RUNTIME_INTEROP_BINDINGS_H_

#include <unordered_map>
#include <vector>

#include "runtime/interop/reflection.h"
#include "runtime/lifetime/host_object.h"
#include "runtime/threading/values.h"

namespace bridge {

// What stands for one class in one runtime.
struct ClassBinding {
  Class cls = Nil;
  v8::Global<v8::Function> constructor;
  v8::Global<v8::Object> prototype;
  v8::Global<v8::ObjectTemplate> wrappers;

  // The constructor is a script's own, so `wrappers` does not give its prototype.
  bool has_script_constructor = false;

  // For a class that this runtime extended.
  std::vector<SEL> overridden;
  v8::Global<v8::Object> placeholder_prototype;
};

// One runtime's constructors and prototypes, each made at first use and kept until teardown.
// Guarded by the Locker. Making one runs no script.
class Bindings final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kBindings;

  explicit Bindings(const IsolateLock& lock);

  const ClassBinding* Find(Class cls) const;

  // The results are null or empty only while execution is being terminated.
  const ClassBinding* Of(const IsolateLock& lock, Class cls);

  // Binds a class without giving it any members. `constructor` may be
  // empty, to have one made.
  ClassBinding* Bind(const IsolateLock& lock, Class cls, v8::Local<v8::Function> constructor,
                     v8::Local<v8::Object> prototype);

  // An object with a class's prototype, still to be initialized as a host object.
  static v8::MaybeLocal<v8::Object> Instantiate(const IsolateLock& lock,
                                                const ClassBinding& binding);

  // `prototype` may be empty, for Object's.
  v8::MaybeLocal<v8::Object> MakeHostObject(const IsolateLock& lock, HostObject::Kind kind,
                                            const void* pointer, v8::Local<v8::Value> value = {},
                                            v8::Local<v8::Value> prototype = {}) const;

  v8::MaybeLocal<v8::Object> ProtocolObject(const IsolateLock& lock, Protocol* protocol);

  // Nil unless `function` is itself the constructor of a class.
  Class ClassOf(const IsolateLock& lock, v8::Local<v8::Object> function) const;

  // The functions behind overrides, which native code knows by number.
  size_t KeepFunction(const IsolateLock& lock, v8::Local<v8::Function> function);
  v8::Local<v8::Function> Function(const IsolateLock& lock, size_t index) const;

 private:
  v8::Global<v8::Private> class_name_;
  v8::Global<v8::ObjectTemplate> host_objects_;
  std::unordered_map<Class, ClassBinding> classes_;
  mutable const ClassBinding* recent_ = nullptr;  // What Find() last found.
  std::unordered_map<std::string, v8::Global<v8::Object>> protocols_;
  std::vector<v8::Global<v8::Function>> functions_;
};

}  // namespace bridge

#endif  // RUNTIME_INTEROP_BINDINGS_H_
