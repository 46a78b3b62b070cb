#ifndef RUNTIME_INTEROP_OVERRIDES_H_
#define RUNTIME_INTEROP_OVERRIDES_H_

#include <string>
#include <vector>

#include "runtime/interop/reflection.h"
#include "runtime/threading/values.h"

namespace bridge {

// One method of a new subclass that a script's function implements.
struct Override {
  NativeMethod method;
  v8::Local<v8::Function> function;
};

// The definition of a method that runs the function on its caller's thread. It lasts as long as its
// class, and returns zeroes once the runtime is gone.
objc::MethodDefinition DefineOverride(const IsolateLock& lock, const Override& override);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_OVERRIDES_H_
