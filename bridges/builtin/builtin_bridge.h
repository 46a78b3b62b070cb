#ifndef BRIDGES_BUILTIN_BUILTIN_BRIDGE_H_
#define BRIDGES_BUILTIN_BUILTIN_BRIDGE_H_

// runtime/, in this process, as a Bridge.

#include <memory>
#include <string>

#include "bridges/bridge.h"

namespace bridgefuzz {

// Of the V8 that this build links.
std::string BuiltinEngineVersion();
bool BuiltinSupports(Mode mode);

// It starts V8 with the flags for `options`, so a process calls it once, on the main thread, and
// runs only cases with those options. Ends the process with exit code 2 if a class or declaration
// of the project is amiss.
std::unique_ptr<Bridge> StartBuiltinBridge(OptionSet options = {});

// The same for a script of the project that does not load. The bridge must have been started.
void CheckProjectScripts();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_BUILTIN_BRIDGE_H_
