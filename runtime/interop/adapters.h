#ifndef RUNTIME_INTEROP_ADAPTERS_H_
#define RUNTIME_INTEROP_ADAPTERS_H_

// Live Foundation views of JavaScript values: ArrayAdapter, DictionaryAdapter and NSDataAdapter.
// Any thread may read one, which takes the Locker, or release one, which does not.

#include "runtime/threading/values.h"

namespace bridge {

// Before any other thread uses the bridge.
void RegisterAdapterClasses();

objc::Retained MakeAdapter(const IsolateLock& lock, v8::Local<v8::Object> value);

// For a value with a `length` and indices, whatever else it is.
objc::Retained MakeArrayAdapter(const IsolateLock& lock, v8::Local<v8::Object> value);

// Empty unless `object` is an adapter of this runtime's.
v8::Local<v8::Value> AdaptedValue(const IsolateLock& lock, id object);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_ADAPTERS_H_
