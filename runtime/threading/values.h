#ifndef RUNTIME_THREADING_VALUES_H_
#define RUNTIME_THREADING_VALUES_H_

// Shorthand for V8's API inside a realm. Whatever returns an empty Maybe or false has thrown.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/engine/compat.h"
#include "runtime/threading/realm.h"

namespace bridge {

using CallInfo = v8::FunctionCallbackInfo<v8::Value>;
using NativeFunction = void (*)(const IsolateLock&, const CallInfo&);

v8::Local<v8::String> Text(const IsolateLock& lock, std::string_view utf8);

// Like String(value), but what would throw gives a placeholder instead.
std::string Display(const IsolateLock& lock, v8::Local<v8::Value> value);

// What a function returns after throwing. It converts to each kind of empty result, and to nothing
// that an optional could take for its value. So it is no null pointer: that would be a valid nil.
struct Thrown {
  // NOLINTBEGIN(google-explicit-constructor)
  template <typename T>
  operator v8::MaybeLocal<T>() const {
    return {};
  }
  template <typename T>
  operator std::optional<T>() const {
    return std::nullopt;
  }
  // NOLINTEND(google-explicit-constructor)
};
static_assert(!std::is_convertible_v<Thrown, void*> && !std::is_convertible_v<Thrown, bool>);

Thrown ThrowError(const IsolateLock& lock, std::string_view message);
Thrown ThrowTypeError(const IsolateLock& lock, std::string_view message);
Thrown ThrowRangeError(const IsolateLock& lock, std::string_view message);

// Throws unless the call has exactly `expected` arguments.
[[nodiscard]] bool CheckArgumentCount(const IsolateLock& lock, const CallInfo& info, int expected);

[[nodiscard]] v8::MaybeLocal<v8::Value> GetProperty(const IsolateLock& lock,
                                                    v8::Local<v8::Object> object,
                                                    std::string_view name);

// Defines a data property on an object of the bridge's own making.
void Define(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
            v8::Local<v8::Value> value, v8::PropertyAttribute attributes = v8::None);

// Own properties of every kind, but for array indices.
[[nodiscard]] v8::MaybeLocal<v8::Array> OwnNames(const IsolateLock& lock,
                                                 v8::Local<v8::Object> object);

// An own property as it is defined. No getter runs to read it.
struct OwnProperty {
  v8::Local<v8::Value> value;  // Empty for an accessor.
  v8::Local<v8::Value> getter;
  v8::Local<v8::Value> setter;
  bool writable = false;
  bool enumerable = false;
  bool configurable = false;
};
std::optional<OwnProperty> FindOwnProperty(const IsolateLock& lock, v8::Local<v8::Object> object,
                                           v8::Local<v8::Name> name);
[[nodiscard]] bool DefineOwnProperty(const IsolateLock& lock, v8::Local<v8::Object> object,
                                     v8::Local<v8::Name> name, const OwnProperty& property);
[[nodiscard]] bool CopyOwnProperties(const IsolateLock& lock, v8::Local<v8::Object> from,
                                     v8::Local<v8::Object> to);

// Properties that scripts cannot see. A missing one reads as undefined.
v8::Local<v8::Value> Hidden(const IsolateLock& lock, v8::Local<v8::Value> object,
                            std::string_view name);
void SetHidden(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
               v8::Local<v8::Value> value);

// Calls the function that a builtin script has left as a hidden property of the global.
v8::MaybeLocal<v8::Value> CallHook(const IsolateLock& lock, std::string_view name,
                                   std::vector<v8::Local<v8::Value>> arguments);

template <NativeFunction kFunction>
void AsCallback(const CallInfo& info) {
  kFunction(IsolateLock::Current(info.GetIsolate()), info);
}

// A function that is no constructor. Empty only while execution is being terminated.
v8::MaybeLocal<v8::Function> MakeFunction(const IsolateLock& lock, v8::FunctionCallback callback,
                                          v8::Local<v8::Value> data = {});

void DefineFunction(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
                    v8::FunctionCallback callback, v8::Local<v8::Value> data = {});

// `setter` may be null.
void DefineAccessor(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
                    v8::FunctionCallback getter, v8::FunctionCallback setter,
                    v8::Local<v8::Value> data, v8::PropertyAttribute attributes = v8::DontEnum);

template <typename T>
void Return(const CallInfo& info, v8::MaybeLocal<T> result) {
  if (v8::Local<T> value; result.ToLocal(&value)) info.GetReturnValue().Set(value);
}

}  // namespace bridge

#endif  // RUNTIME_THREADING_VALUES_H_
