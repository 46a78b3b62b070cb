#ifndef BRIDGES_BUILTIN_NATIVE_CALL_H_
#define BRIDGES_BUILTIN_NATIVE_CALL_H_

#include "fuzzers/case/case.h"
#include "fuzzers/case/catalog.h"

namespace bridgefuzz {

// Carries out an `invoke` line without JavaScript, whose lock would order the lines of a group.
// Records a Reply, and says whether the method returned.
bool InvokeNatively(const Action& call, const Routine& method);

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_NATIVE_CALL_H_
