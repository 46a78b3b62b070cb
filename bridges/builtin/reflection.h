#ifndef BRIDGES_BUILTIN_REFLECTION_H_
#define BRIDGES_BUILTIN_REFLECTION_H_

// Holds the catalog against the classes that the Objective-C runtime has.

#include <string>
#include <vector>

namespace bridgefuzz {

// Defines the catalog's stubs, drops what a header declares and no source implements, and fills in
// the parameters that nothing gave. Ends the process with exit code 2 if the project is at fault.
void ReflectOnProject();

// The encodings of a Method's result, receiver, selector and each parameter, without qualifiers.
std::vector<std::string> TypesOf(void* method);

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_REFLECTION_H_
