#ifndef RUNTIME_LIFETIME_WRAPPER_H_
#define RUNTIME_LIFETIME_WRAPPER_H_

#include <v8.h>

#include <optional>

#include "runtime/lifetime/bridge_retain.h"

namespace bridge {

enum class ReleaseReason : uint8_t { kCollected, kExplicit, kTeardown, kDeallocated };

// The native half of one usable wrapper. The Lifetime of its runtime owns it, under the Locker,
// from the moment an object reaches JavaScript until the wrapper is retired.
struct Wrapper {
  id object = nil;

  // Empty if the wrapper is lent, which it is while its object deallocates.
  BridgeRetain retain;

  // The strategy decides how strong it is. A lent one is always strong.
  v8::Global<v8::Object> handle;

  // Only in resurrecting mode, and only in scope.
  std::optional<Protection> protection;

  bool home_bound = false;
  bool in_scope = false;

  bool is_lent() const { return retain.get() == nil; }
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_WRAPPER_H_
