#ifndef RUNTIME_INTEROP_TYPE_OBJECTS_H_
#define RUNTIME_INTEROP_TYPE_OBJECTS_H_

// How scripts name a native type: interop.types.int32, or a class, protocol or struct.

#include "runtime/interop/type_encoding.h"
#include "runtime/threading/values.h"

namespace bridge {

// `interop.types`
v8::Local<v8::Object> MakeTypeObjects(const IsolateLock& lock);

// Null if `value` names no type. It does not throw.
const Type* TypeNamedBy(const IsolateLock& lock, v8::Local<v8::Value> value);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_TYPE_OBJECTS_H_
