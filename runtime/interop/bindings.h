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

  // Each wrapper and placeholder is a clone of one of these, which is far quicker to make than an
  // instance of a template with a prototype set. They are never initialized, and no script sees
  // them.
  v8::Global<v8::Object> blank_wrapper;
  v8::Global<v8::Object> blank_placeholder;

  std::vector<SEL> overridden;  // For a class that this runtime extended.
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

  // An object that is still to be initialized as a host object. `prototype` may be empty.
  v8::MaybeLocal<v8::Object> MakeBlank(const IsolateLock& lock,
                                       v8::Local<v8::Value> prototype) const;

  // `prototype` may be empty, for Object's.
  v8::MaybeLocal<v8::Object> MakeHostObject(const IsolateLock& lock, HostObject::Kind kind,
                                            const void* pointer, v8::Local<v8::Value> value = {},
                                            v8::Local<v8::Value> prototype = {}) const;

  v8::MaybeLocal<v8::Object> ProtocolObject(const IsolateLock& lock, Protocol* protocol);

  // Nil unless `function` is itself the constructor of a class.
  Class ClassOf(const IsolateLock& lock, v8::Local<v8::Object> function) const;

  // V8 makes a dictionary of a prototype whose lazy method it fills in, and optimized code cannot
  // fold a load from one. Rebuilding it takes a pass over its hundreds of properties, so that waits
  // until many calls have gone by with no further method filled in.
  void NoteFilledIn(const IsolateLock& lock, v8::Local<v8::Object> holder);
  void CountCall(const IsolateLock& lock) {
    if (calls_until_rebuilding_ == 0) return;
    if (--calls_until_rebuilding_ == 0) RebuildHolders(lock);
  }

  // The functions behind overrides, which native code knows by number.
  size_t KeepFunction(const IsolateLock& lock, v8::Local<v8::Function> function);
  v8::Local<v8::Function> Function(const IsolateLock& lock, size_t index) const;

 private:
  void RebuildHolders(const IsolateLock& lock);

  v8::Global<v8::Private> class_name_;
  v8::Global<v8::ObjectTemplate> host_objects_;
  std::unordered_map<Class, ClassBinding> classes_;
  mutable const ClassBinding* recent_ = nullptr;  // What Find() last found.
  std::unordered_map<std::string, v8::Global<v8::Object>> protocols_;
  std::vector<v8::Global<v8::Function>> functions_;
  std::vector<v8::Global<v8::Object>> holders_to_rebuild_;
  int calls_until_rebuilding_ = 0;
};

}  // namespace bridge

#endif  // RUNTIME_INTEROP_BINDINGS_H_
