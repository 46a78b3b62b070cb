#ifndef BRIDGES_BUILTIN_APP_OWNERS_H_
#define BRIDGES_BUILTIN_APP_OWNERS_H_

// The native half of observers, delegates and deferred messages. app_operations.js is the other.

#include "fuzzers/case/case.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

bridge::Metadata AppOwnersApi();

void Notify(NameId subject);
void Unobserve(NameId subject);

// Removes whatever observers the case has left.
void EndObservations();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_APP_OWNERS_H_
