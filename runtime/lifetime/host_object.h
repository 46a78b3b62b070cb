#ifndef RUNTIME_LIFETIME_HOST_OBJECT_H_
#define RUNTIME_LIFETIME_HOST_OBJECT_H_

#include <array>
#include <optional>

#include "runtime/engine/compat.h"

namespace bridge {

// A JavaScript object that stands for something native. Its kind says what its other two internal
// fields, a pointer and a value, hold.
class HostObject {
 public:
  enum class Kind : uint8_t {
    kWrapper,      // pointer: the Wrapper. value: for a native block, the function scripts see.
    kReleased,     // value: the ReleaseReason. pointer: the Class that its object had.
    kSuperAlias,   // value: the receiver.
    kPlaceholder,  // pointer: the Class to allocate.
    kProtocol,     // pointer: the Protocol.
    kType,         // pointer: the Type.
    kStruct,       // pointer: the Type. value: a DataView of its bytes.
    kReference,    // pointer: the Type, or null. value: see interop/memory.cc.
    kPointer,      // value: see interop/memory.cc.
    kQueue,        // pointer: the dispatch queue. value: whatever keeps it alive.
  };

  // No object of V8's own has this many.
  static constexpr int kFieldCount = 3;

  // `object` comes from a template with kFieldCount fields.
  static HostObject Initialize(v8::Local<v8::Object> object, Kind kind, const void* pointer,
                               v8::Local<v8::Value> value = {}) {
    engine::SetPointerFields(
        object, {kKindField, kPointerField},
        {const_cast<int*>(&kTags[static_cast<size_t>(kind)]), const_cast<void*>(pointer)});
    if (!value.IsEmpty()) object->SetInternalField(kValueField, value);
    return {object, kind};
  }

  // A Proxy is none.
  static std::optional<HostObject> Exactly(v8::Local<v8::Object> object) {
    if (object->InternalFieldCount() != kFieldCount) return std::nullopt;
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(engine::GetPointerField(object, kKindField)) -
        reinterpret_cast<uintptr_t>(kTags.data());
    if (offset >= sizeof(kTags)) return std::nullopt;  // It has not been initialized.
    return HostObject(object, static_cast<Kind>(offset / sizeof(int)));
  }
  // Looks through Proxies.
  static std::optional<HostObject> From(v8::Local<v8::Value> value) {
    for (; value->IsObject(); value = value.As<v8::Proxy>()->GetTarget()) {
      const std::optional<HostObject> host = Exactly(value.As<v8::Object>());
      if (host || !value->IsProxy()) return host;
    }
    return std::nullopt;
  }
  static std::optional<HostObject> From(v8::Local<v8::Value> value, Kind kind) {
    const std::optional<HostObject> host = From(value);
    return host && host->kind() == kind ? host : std::nullopt;
  }

  Kind kind() const { return kind_; }
  v8::Local<v8::Object> object() const { return object_; }
  template <typename T>
  T* pointer() const {
    return static_cast<T*>(engine::GetPointerField(object_, kPointerField));
  }
  v8::Local<v8::Value> value() const { return engine::GetValueField(object_, kValueField); }
  void set_value(v8::Local<v8::Value> value) const {
    object_->SetInternalField(kValueField, value);
  }

 private:
  enum Field : uint8_t { kKindField, kPointerField, kValueField };
  // The kind is stored as the address of one of these, which V8 reads without a call.
  static constexpr std::array<int, static_cast<size_t>(Kind::kQueue) + 1> kTags = {};

  HostObject(v8::Local<v8::Object> object, Kind kind) : object_(object), kind_(kind) {}

  v8::Local<v8::Object> object_;
  Kind kind_;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_HOST_OBJECT_H_
