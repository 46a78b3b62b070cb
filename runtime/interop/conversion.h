#ifndef RUNTIME_INTEROP_CONVERSION_H_
#define RUNTIME_INTEROP_CONVERSION_H_

// Between JavaScript values and native ones. Whatever returns nothing or false has thrown.

#include <cstring>
#include <optional>

#include "runtime/interop/type_encoding.h"
#include "runtime/lifetime/released_access.h"
#include "runtime/threading/values.h"

namespace bridge {

// What becomes of an NSString, NSNumber, NSDate or NSNull.
enum class Primitives : uint8_t { kConvert, kWrap };

// `owned` is an ownership of `object` that the caller gives up, if there is one.
v8::MaybeLocal<v8::Value> ObjectToScript(const IsolateLock& lock, id object,
                                         objc::Retained owned = {},
                                         Primitives primitives = Primitives::kConvert);

// `type` lasts as long as the process, as those of a Signature do.
v8::MaybeLocal<v8::Value> ToScript(const IsolateLock& lock, const Type& type, const void* native);

// The primitive in `Object("a")` or its like. Any other value is itself.
v8::Local<v8::Value> Unboxed(v8::Local<v8::Value> value);

// The result is not owned. What had to be made for it is autoreleased.
std::optional<id> ObjectToNative(const IsolateLock& lock, v8::Local<v8::Value> value,
                                 ReleasedUse use);

// For a return value, what `native` refers to is kept for the native caller.
[[nodiscard]] bool ToNative(const IsolateLock& lock, const Type& type, v8::Local<v8::Value> value,
                            void* native, ReleasedUse use);

// Native memory may be unaligned.
template <typename T>
T Load(const void* native) {
  T value;
  std::memcpy(static_cast<void*>(&value), native, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <typename T>
void Store(void* native, T value) {
  std::memcpy(native, static_cast<const void*>(&value),
              sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

// Extends an integer of any width to 64 bits, by its sign if it has one.
inline uint64_t LoadInteger(const Type& type, const void* native) {
  uint64_t bits = 0;
  switch (type.size) {
    case sizeof(uint8_t):
      bits = Load<uint8_t>(native);
      break;
    case sizeof(uint16_t):
      bits = Load<uint16_t>(native);
      break;
    case sizeof(uint32_t):
      bits = Load<uint32_t>(native);
      break;
    default:
      return Load<uint64_t>(native);
  }
  const uint64_t sign = uint64_t{1} << ((type.size * 8) - 1);
  return type.kind == Type::Kind::kSigned ? (bits ^ sign) - sign : bits;
}

}  // namespace bridge

#endif  // RUNTIME_INTEROP_CONVERSION_H_
