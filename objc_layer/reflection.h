#ifndef OBJC_LAYER_REFLECTION_H_
#define OBJC_LAYER_REFLECTION_H_

// What clang records and GCC's runtime passes over. The caller holds the RuntimeLock.

#include "objc_layer/gnu_runtime.h"

namespace objc_layer {

void RememberProperties(const gnu::ClassRecord& cls);
void RememberSelectors(const gnu::Module& module);
void RememberOptionalMethods(const gnu::ProtocolRecord& protocol);

// If the address is a selector of a file that clang has compiled, gives the one selector that
// sel_registerName has for its name. Any other stays as it is.
const void* Canonical(const void* address);

}  // namespace objc_layer

#endif  // OBJC_LAYER_REFLECTION_H_
