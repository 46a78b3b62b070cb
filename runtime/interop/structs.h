#ifndef RUNTIME_INTEROP_STRUCTS_H_
#define RUNTIME_INTEROP_STRUCTS_H_

#include <map>

#include "runtime/interop/type_encoding.h"
#include "runtime/lifetime/released_access.h"
#include "runtime/threading/values.h"

namespace bridge {

// One runtime's struct constructors. Guarded by the Locker.
//
// A struct's bytes are an ArrayBuffer, which the view of a nested field shares. Nothing native is
// owned, so no struct can be found released.
class Structs final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kStructs;

  v8::MaybeLocal<v8::Function> ConstructorOf(const IsolateLock& lock, const Type& type);

 private:
  std::map<const Type*, v8::Global<v8::Function>> constructors_;
};

// Null unless `value` is a struct's constructor.
const Type* TypeOfStructConstructor(const IsolateLock& lock, v8::Local<v8::Value> value);

void* BytesOfStruct(HostObject instance);

v8::MaybeLocal<v8::Value> StructToScript(const IsolateLock& lock, const Type& type,
                                         const void* native);

// A field that `value` leaves out is zero.
[[nodiscard]] bool StructToNative(const IsolateLock& lock, const Type& type,
                                  v8::Local<v8::Value> value, void* native, ReleasedUse use);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_STRUCTS_H_
