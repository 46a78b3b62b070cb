#ifndef BRIDGES_BUILTIN_SCRIPT_API_H_
#define BRIDGES_BUILTIN_SCRIPT_API_H_

#include "runtime/include/bridge.h"

namespace bridgefuzz {

// The fixtures' methods and the `fuzz...` functions, which driver.js and the exercises call.
bridge::Metadata ScriptApi();

bridge::FunctionDeclaration Declared(const char* name, const char* types, auto* function,
                                     bridge::Ownership result = bridge::Ownership::kNotRetained) {
  return {name, types, reinterpret_cast<void*>(function), result};
}

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_SCRIPT_API_H_
