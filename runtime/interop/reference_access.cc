#include "runtime/interop/reference_access.h"

#include "runtime/interop/conversion.h"
#include "runtime/interop/memory.h"

namespace bridge {
namespace {

Thrown OutOfRange(const IsolateLock& lock, uint32_t index) {
  return ThrowRangeError(lock, fmt::format("The Reference has no element {}", index));
}

// Only what the bridge has allocated has a known end.
std::optional<void*> ElementOf(const IsolateLock& lock, HostObject bound, uint32_t index) {
  const std::optional<void*> start = AddressOf(lock, bound.value());
  if (!start) return std::nullopt;
  if (*start == nullptr) return ThrowTypeError(lock, "The Reference points to nothing");
  const size_t size = bound.pointer<const Type>()->size;
  if (index >= lock.Get<Memory>().AllocatedSizeAt(*start).value_or(SIZE_MAX) / size)
    return OutOfRange(lock, index);
  return static_cast<char*>(*start) + (index * size);
}

engine::Intercepted GetElement(uint32_t index, const v8::PropertyCallbackInfo<v8::Value>& info) {
  const auto reference = HostObject::From(engine::HolderOf(info), HostObject::Kind::kReference);
  if (!reference) return engine::PassOn();
  v8::Local<v8::Value> value;
  if (ReadReferenced(IsolateLock::Current(info.GetIsolate()), *reference, index).ToLocal(&value))
    info.GetReturnValue().Set(value);
  return engine::Intercept();
}

engine::Intercepted SetElement(uint32_t index, v8::Local<v8::Value> value,
                               const engine::WriteInfo& info) {
  const IsolateLock& lock = IsolateLock::Current(info.GetIsolate());
  if (const auto reference =
          HostObject::From(engine::HolderOf(info), HostObject::Kind::kReference)) {
    WriteReferenced(lock, *reference, index, value);
  } else {
    ThrowTypeError(lock,
                   "A Pointer has no type: write through new interop.Reference(type, pointer)");
  }
  return engine::InterceptWrite(info);
}

}  // namespace

v8::MaybeLocal<v8::Value> ReadReferenced(const IsolateLock& lock, HostObject reference,
                                         uint32_t index) {
  const Type* type = reference.pointer<const Type>();
  if (type == nullptr && index > 0) return OutOfRange(lock, index);
  if (type == nullptr) return reference.value();
  const std::optional<void*> element = ElementOf(lock, reference, index);
  return element ? ToScript(lock, *type, *element) : v8::MaybeLocal<v8::Value>();
}

bool WriteReferenced(const IsolateLock& lock, HostObject reference, uint32_t index,
                     v8::Local<v8::Value> value) {
  const Type* type = reference.pointer<const Type>();
  if (type == nullptr) {
    if (index > 0) OutOfRange(lock, index);
    if (index == 0) reference.set_value(value);
    return index == 0;
  }
  // Converted aside, as a getter of the value may free the memory. An object that is stored must
  // last for the native code that will read it, as a return value does.
  std::vector<char> bytes(type->size);
  if (!ToNative(lock, *type, value, bytes.data(), ReleasedUse::kReturnValue)) return false;
  const std::optional<void*> element = ElementOf(lock, reference, index);
  if (element) std::memcpy(*element, bytes.data(), bytes.size());
  return element.has_value();
}

void AddReferenceIndices(v8::Local<v8::ObjectTemplate> references) {
  references->SetHandler(v8::IndexedPropertyHandlerConfiguration(GetElement, SetElement));
}

}  // namespace bridge
