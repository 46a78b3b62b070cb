#ifndef FUZZERS_EXECUTOR_SCRIPT_API_H_
#define FUZZERS_EXECUTOR_SCRIPT_API_H_

#include "runtime/include/bridge.h"

namespace bridgefuzz {

// The fixtures' methods and the `fuzz...` functions, which driver.js and exercises.js call.
bridge::Metadata ScriptApi();

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_SCRIPT_API_H_
