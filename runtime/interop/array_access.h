#ifndef RUNTIME_INTEROP_ARRAY_ACCESS_H_
#define RUNTIME_INTEROP_ARRAY_ACCESS_H_

// `a[i]`, `a[i] = x` and `for (const x of a)` on the wrappers of NSArrays.

#include "runtime/threading/values.h"

namespace bridge {

void AddArrayIndices(v8::Local<v8::ObjectTemplate> wrappers);

// On the prototype, since an own property would give every array a state in canary mode.
void DefineArrayIterator(const IsolateLock& lock, v8::Local<v8::Object> prototype);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_ARRAY_ACCESS_H_
