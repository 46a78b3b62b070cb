#ifndef BRIDGES_BUILTIN_NATIVE_CODE_API_H_
#define BRIDGES_BUILTIN_NATIVE_CODE_API_H_

#include "runtime/include/bridge.h"

namespace bridgefuzz {

// The functions with which an exercise makes native classes and C functions of any name and type,
// out of a few compiled bodies. exercises/support/native.js is their JS half.
bridge::Metadata NativeCodeApi();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_NATIVE_CODE_API_H_
