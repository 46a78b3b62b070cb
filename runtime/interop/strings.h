#ifndef RUNTIME_INTEROP_STRINGS_H_
#define RUNTIME_INTEROP_STRINGS_H_

#include "runtime/threading/values.h"

namespace bridge {

v8::MaybeLocal<v8::Value> StringToScript(const IsolateLock& lock, id string);

// Autoreleased. Nil if it throws.
id StringToNative(const IsolateLock& lock, v8::Local<v8::String> string);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_STRINGS_H_
