#ifndef RUNTIME_INTEROP_WRAPPING_H_
#define RUNTIME_INTEROP_WRAPPING_H_

// Between native objects and their wrappers, with no conversion to anything else.

#include <optional>

#include "runtime/lifetime/lifetime.h"
#include "runtime/lifetime/released_access.h"

namespace bridge {

// The wrapper of `object`, made if need be. `owned` is an ownership of it that the caller gives up,
// if there is one. A block must be on the heap.
v8::MaybeLocal<v8::Object> Wrap(const IsolateLock& lock, id object, objc::Retained owned = {});

// The host object that `value` stands for, looking through Proxies and `super` aliases.
std::optional<HostObject> ResolveHost(v8::Local<v8::Value> value);

// The object of a wrapper, usable or released. For a released one the policy decides between nil
// and an exception.
std::optional<id> Unwrap(const IsolateLock& lock, HostObject wrapper, ReleasedUse use);

inline bool IsWrapper(const std::optional<HostObject>& host) {
  return host && (host->kind() == HostObject::Kind::kWrapper ||
                  host->kind() == HostObject::Kind::kReleased);
}

// The object of `value`, which must be a usable wrapper of a `cls`. Nil if it throws.
id UnwrapReceiver(const IsolateLock& lock, v8::Local<v8::Value> value, Class cls);

// "[released NSObject]"
std::string DescribeReleased(HostObject released);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_WRAPPING_H_
