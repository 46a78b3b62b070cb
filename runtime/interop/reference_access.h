#ifndef RUNTIME_INTEROP_REFERENCE_ACCESS_H_
#define RUNTIME_INTEROP_REFERENCE_ACCESS_H_

// `reference[i]`, of which `reference.value` is the first. Whatever returns nothing or false has
// thrown.

#include "runtime/lifetime/host_object.h"
#include "runtime/threading/values.h"

namespace bridge {

v8::MaybeLocal<v8::Value> ReadReferenced(const IsolateLock& lock, HostObject reference,
                                         uint32_t index);
bool WriteReferenced(const IsolateLock& lock, HostObject reference, uint32_t index,
                     v8::Local<v8::Value> value);

// A Pointer made from the same template refuses to be written by index, as it has no type.
void AddReferenceIndices(v8::Local<v8::ObjectTemplate> references);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_REFERENCE_ACCESS_H_
