// The global `interop`: raw memory, out-parameters and types.

#include <cmath>

#include "runtime/builtins/builtins.h"
#include "runtime/interop/blocks.h"
#include "runtime/interop/conversion.h"
#include "runtime/interop/memory.h"
#include "runtime/interop/reference_access.h"
#include "runtime/interop/subclass.h"
#include "runtime/interop/type_objects.h"
#include "runtime/interop/wrapping.h"

namespace bridge {
namespace {

using Kind = HostObject::Kind;

constexpr size_t kMaxAllocation = size_t{1} << 30U;

std::optional<HostObject> Require(const IsolateLock& lock, v8::Local<v8::Value> value, Kind kind) {
  if (const std::optional<HostObject> host = HostObject::From(value, kind)) return host;
  return ThrowTypeError(lock,
                        kind == Kind::kPointer ? "Expected a Pointer" : "Expected a Reference");
}

std::optional<intptr_t> ToOffset(const IsolateLock& lock, v8::Local<v8::Value> value) {
  intptr_t offset = 0;
  static const Type& type = *Signature::TypeOf("q");
  if (!ToNative(lock, type, value, &offset, ReleasedUse::kArgument)) return std::nullopt;
  return offset;
}

v8::MaybeLocal<v8::Object> PointerAt(const IsolateLock& lock, uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a script's number is all there is.
  return lock.Get<Memory>().PointerTo(lock, reinterpret_cast<void*>(address));
}

void ConstructPointer(const IsolateLock& lock, const CallInfo& info) {
  const std::optional<intptr_t> address = info.Length() == 0 ? 0 : ToOffset(lock, info[0]);
  if (address) Return(info, PointerAt(lock, *address));
}

template <int kDirection>
void MovePointer(const IsolateLock& lock, const CallInfo& info) {
  const std::optional<HostObject> from = Require(lock, info.This(), Kind::kPointer);
  const std::optional<intptr_t> offset = from ? ToOffset(lock, info[0]) : std::nullopt;
  v8::Local<v8::Object> moved;
  if (!offset || !PointerAt(lock, reinterpret_cast<uintptr_t>(AddressOfPointer(*from)) +
                                      (static_cast<uintptr_t>(*offset) * kDirection))
                      .ToLocal(&moved)) {
    return;
  }
  // A Pointer into owned memory keeps the owner alive.
  constexpr std::string_view kOrigin = "bridge:pointer-origin";
  if (Hidden(lock, moved, kOrigin)->IsUndefined()) SetHidden(lock, moved, kOrigin, from->object());
  info.GetReturnValue().Set(moved);
}

void PointerToNumber(const IsolateLock& lock, const CallInfo& info) {
  if (const std::optional<HostObject> pointer = Require(lock, info.This(), Kind::kPointer)) {
    info.GetReturnValue().Set(
        static_cast<double>(reinterpret_cast<intptr_t>(AddressOfPointer(*pointer))));
  }
}

void PointerToString(const IsolateLock& lock, const CallInfo& info) {
  if (const std::optional<HostObject> pointer = Require(lock, info.This(), Kind::kPointer)) {
    info.GetReturnValue().Set(Text(lock, fmt::format("<Pointer: {}>", AddressOfPointer(*pointer))));
  }
}

bool IsPlainData(const Type& type) {
  using enum Type::Kind;
  return type.kind != kObject && type.kind != kBlock && type.kind != kCString;
}

// `new Reference(value)`, `new Reference(type, value)` or `new Reference(type, pointer)`.
void ConstructReference(const IsolateLock& lock, const CallInfo& info) {
  Memory& memory = lock.Get<Memory>();
  const bool has_type = info.Length() > 1 || HostObject::From(info[0], Kind::kType);
  const Type* type = has_type ? TypeNamedBy(lock, info[0]) : nullptr;
  const v8::Local<v8::Value> value = info[has_type ? 1 : 0];
  if (has_type && (type == nullptr || type->size == 0)) {
    ThrowTypeError(lock, "Expected the type of what the Reference points to");
  } else if (has_type && HostObject::From(value, Kind::kPointer)) {
    Return(info, memory.MakeReference(lock, type, HostObject::From(value)->object()));
  } else if (!has_type || !IsPlainData(*type)) {
    Return(info, memory.MakeReference(lock, nullptr, value));
  } else if (v8::Local<v8::Object> pointer, reference;
             memory.Allocate(lock, type->size).ToLocal(&pointer) &&
             memory.MakeReference(lock, type, pointer).ToLocal(&reference) &&
             (value->IsUndefined() ||
              WriteReferenced(lock, *HostObject::From(reference), 0, value))) {
    info.GetReturnValue().Set(reference);
  }
}

void GetReferenced(const IsolateLock& lock, const CallInfo& info) {
  if (const auto reference = Require(lock, info.This(), Kind::kReference)) {
    Return(info, ReadReferenced(lock, *reference, 0));
  }
}

void SetReferenced(const IsolateLock& lock, const CallInfo& info) {
  if (const auto reference = Require(lock, info.This(), Kind::kReference)) {
    WriteReferenced(lock, *reference, 0, info[0]);
  }
}

void Allocate(const IsolateLock& lock, const CallInfo& info) {
  const std::optional<intptr_t> size = ToOffset(lock, info[0]);
  if (!size) return;
  if (static_cast<size_t>(*size) > kMaxAllocation) {
    ThrowRangeError(lock, fmt::format("interop.alloc takes 0 to {} bytes", kMaxAllocation));
  } else {
    Return(info, lock.Get<Memory>().Allocate(lock, *size));
  }
}

void Free(const IsolateLock& lock, const CallInfo& info) {
  if (const auto pointer = Require(lock, info[0], Kind::kPointer)) {
    lock.Get<Memory>().Free(lock, *pointer);
  }
}

void Adopt(const IsolateLock& lock, const CallInfo& info) {
  if (const auto pointer = Require(lock, info[0], Kind::kPointer)) {
    Return(info, lock.Get<Memory>().PointerTo(lock, AddressOfPointer(*pointer), std::free));
  }
}

void SizeOf(const IsolateLock& lock, const CallInfo& info) {
  const Type* type = TypeNamedBy(lock, info[0]);
  if (const auto instance = HostObject::From(info[0], Kind::kStruct)) {
    type = instance->pointer<const Type>();
  }
  if (type == nullptr && !HostObject::From(info[0])) {
    ThrowTypeError(lock, "Expected a type, or a native value");
  } else {
    info.GetReturnValue().Set(static_cast<uint32_t>(type == nullptr ? sizeof(void*) : type->size));
  }
}

void HandleOf(const IsolateLock& lock, const CallInfo& info) {
  const std::optional<HostObject> host = ResolveHost(info[0]);
  const bool is_object = IsWrapper(host) || (host && host->kind() == Kind::kProtocol) ||
                         DescendsFromClass(lock, info[0]) ||
                         (info[0]->IsFunction() && NativeBlockOf(lock, info[0]));
  const std::optional<void*> address =
      is_object ? ObjectToNative(lock, info[0], ReleasedUse::kArgument) : AddressOf(lock, info[0]);
  if (!address) return;
  if (*address == nullptr) {
    info.GetReturnValue().SetNull();
  } else {
    Return(info, lock.Get<Memory>().PointerTo(lock, *address));
  }
}

void BufferFromData(const IsolateLock& lock, const CallInfo& info) {
  if (const id data = UnwrapReceiver(lock, info[0], objc::ClassNamed<"NSData">())) {
    Return(info, lock.Get<Memory>().ShareBytes(lock, data));
  }
}

// Returns the prototype.
v8::Local<v8::Object> DefineConstructor(const IsolateLock& lock, v8::Local<v8::Object> interop,
                                        std::string_view name, v8::FunctionCallback callback) {
  const v8::Local<v8::Function> constructor =
      v8::Function::New(lock.context(), callback).ToLocalChecked();
  constructor->SetName(Text(lock, name));
  Define(lock, interop, name, constructor);
  return GetProperty(lock, constructor, "prototype").ToLocalChecked().As<v8::Object>();
}

}  // namespace

void InstallInterop(const IsolateLock& lock) {
  const v8::Local<v8::Object> interop = v8::Object::New(lock.isolate());
  const auto pointers = DefineConstructor(lock, interop, "Pointer", AsCallback<ConstructPointer>);
  DefineFunction(lock, pointers, "add", AsCallback<MovePointer<1>>);
  DefineFunction(lock, pointers, "subtract", AsCallback<MovePointer<-1>>);
  DefineFunction(lock, pointers, "toNumber", AsCallback<PointerToNumber>);
  DefineFunction(lock, pointers, "toString", AsCallback<PointerToString>);
  const auto references =
      DefineConstructor(lock, interop, "Reference", AsCallback<ConstructReference>);
  DefineAccessor(lock, references, "value", AsCallback<GetReferenced>, AsCallback<SetReferenced>,
                 {});
  lock.Get<Memory>().SetPrototypes(lock, pointers, references);

  DefineFunction(lock, interop, "alloc", AsCallback<Allocate>);
  DefineFunction(lock, interop, "free", AsCallback<Free>);
  DefineFunction(lock, interop, "adopt", AsCallback<Adopt>);
  DefineFunction(lock, interop, "sizeof", AsCallback<SizeOf>);
  DefineFunction(lock, interop, "handleof", AsCallback<HandleOf>);
  DefineFunction(lock, interop, "bufferFromData", AsCallback<BufferFromData>);
  Define(lock, interop, "types", MakeTypeObjects(lock));
  Define(lock, lock.context()->Global(), "interop", interop, v8::DontEnum);
}

}  // namespace bridge
