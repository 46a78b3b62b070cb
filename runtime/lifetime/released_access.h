#ifndef RUNTIME_LIFETIME_RELEASED_ACCESS_H_
#define RUNTIME_LIFETIME_RELEASED_ACCESS_H_

// What happens when a script uses a wrapper that has been retired.

#include "runtime/lifetime/host_object.h"
#include "runtime/threading/realm.h"

namespace bridge {

enum class ReleasedUse : uint8_t { kArgument, kElement, kReturnValue, kReceiver, kDescription };

// Applies the policy to one use of `released`. Returns false if it threw, and true if the use is to
// go on with a stand-in.
[[nodiscard]] bool UseReleased(const IsolateLock& lock, HostObject released, ReleasedUse use);

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_RELEASED_ACCESS_H_
