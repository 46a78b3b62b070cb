#ifndef BRIDGES_BUILTIN_EMBEDDER_API_H_
#define BRIDGES_BUILTIN_EMBEDDER_API_H_

#include "runtime/include/bridge.h"

namespace bridgefuzz {

// The functions through which an exercise acts as an embedder: it makes runtimes, runs scripts in
// them, and sees what they log, report and release. exercises/support/scratch.js is their JS half.
// Call it before the first runtime is made.
bridge::Metadata EmbedderApi();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_EMBEDDER_API_H_
