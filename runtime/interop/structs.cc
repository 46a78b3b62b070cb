#include "runtime/interop/structs.h"

#include "runtime/interop/bindings.h"
#include "runtime/interop/conversion.h"
#include "runtime/interop/metadata.h"

namespace bridge {
namespace {

constexpr std::string_view kTypeOfConstructor = "bridge:struct-type";

const StructDeclaration* DeclarationOf(const Type& type) {
  const StructDeclaration* declared = FindStructByTag(type.tag);
  return declared != nullptr && declared->fields.size() == type.members.size() ? declared : nullptr;
}

// The one Type that stands for all the encodings of a struct, such as CGPoint's and NSPoint's.
const Type& Canonical(const Type& type) {
  if (const StructDeclaration* declared = DeclarationOf(type)) {
    const Type* named = Signature::TypeOf(FindStructByName(declared->name)->type);
    if (named->size == type.size) return *named;
  }
  return *Signature::TypeOf(type.encoding);
}

std::string NameOf(const Type& type) {
  const StructDeclaration* declared = DeclarationOf(type);
  return declared == nullptr ? type.tag : declared->name;
}

std::string FieldName(const Type& type, size_t index) {
  const StructDeclaration* declared = DeclarationOf(type);
  return declared == nullptr ? fmt::format("field{}", index) : declared->fields[index];
}

v8::MaybeLocal<v8::Value> MakeView(const IsolateLock& lock, const Type& type,
                                   v8::Local<v8::ArrayBuffer> buffer, size_t offset) {
  const Type& canonical = Canonical(type);
  v8::Local<v8::Function> constructor;
  v8::Local<v8::Value> prototype;
  if (!lock.Get<Structs>().ConstructorOf(lock, canonical).ToLocal(&constructor) ||
      !GetProperty(lock, constructor, "prototype").ToLocal(&prototype)) {
    return {};
  }
  return lock.Get<Bindings>()
      .MakeHostObject(lock, HostObject::Kind::kStruct, &canonical,
                      v8::DataView::New(buffer, offset, type.size), prototype)
      .FromMaybe(v8::Local<v8::Object>());
}

// The receiver of an accessor whose data is one of its fields.
std::optional<HostObject> OwnerOf(const IsolateLock& lock, const CallInfo& info,
                                  const Type& field) {
  const std::optional<HostObject> owner = HostObject::From(info.This(), HostObject::Kind::kStruct);
  if (owner && std::ranges::any_of(owner->pointer<const Type>()->members,
                                   [&](const Type& member) { return &member == &field; })) {
    return owner;
  }
  return ThrowTypeError(lock, "Expected the struct that this field belongs to");
}

void GetField(const IsolateLock& lock, const CallInfo& info) {
  const Type& field = *engine::ReadExternal<const Type>(info.Data());
  const std::optional<HostObject> owner = OwnerOf(lock, info, field);
  if (!owner) return;
  if (field.kind == Type::Kind::kStruct) {
    const auto view = owner->value().As<v8::DataView>();
    Return(info, MakeView(lock, field, view->Buffer(), view->ByteOffset() + field.offset));
  } else {
    Return(info, ToScript(lock, field, static_cast<char*>(BytesOfStruct(*owner)) + field.offset));
  }
}

void SetField(const IsolateLock& lock, const CallInfo& info) {
  const Type& field = *engine::ReadExternal<const Type>(info.Data());
  const std::optional<HostObject> owner = OwnerOf(lock, info, field);
  // Converted aside, as the value may be a view of these same bytes, or be refused halfway.
  std::vector<char> bytes(field.size);
  if (owner && ToNative(lock, field, info[0], bytes.data(), ReleasedUse::kArgument)) {
    std::ranges::copy(bytes, static_cast<char*>(BytesOfStruct(*owner)) + field.offset);
  }
}

void ConstructStruct(const IsolateLock& lock, const CallInfo& info) {
  const Type& type = *engine::ReadExternal<const Type>(info.Data());
  std::vector<char> bytes(type.size);
  if (info.Length() == 0 ||
      (CheckArgumentCount(lock, info, 1) &&
       StructToNative(lock, type, info[0], bytes.data(), ReleasedUse::kArgument))) {
    Return(info, StructToScript(lock, type, bytes.data()));
  }
}

}  // namespace

v8::MaybeLocal<v8::Function> Structs::ConstructorOf(const IsolateLock& lock, const Type& type) {
  v8::Global<v8::Function>& known = constructors_[&type];
  if (!known.IsEmpty()) return known.Get(lock.isolate());

  const v8::Local<v8::Value> data = engine::MakeExternal(lock.isolate(), &type);
  const auto made = v8::FunctionTemplate::New(lock.isolate(), AsCallback<ConstructStruct>, data);
  made->SetClassName(Text(lock, NameOf(type)));
  made->ReadOnlyPrototype();
  v8::Local<v8::Function> constructor;
  v8::Local<v8::Value> prototype;
  if (!made->GetFunction(lock.context()).ToLocal(&constructor) ||
      !GetProperty(lock, constructor, "prototype").ToLocal(&prototype)) {
    return {};
  }
  for (size_t i = 0; i < type.members.size(); ++i) {
    DefineAccessor(lock, prototype.As<v8::Object>(), FieldName(type, i), AsCallback<GetField>,
                   AsCallback<SetField>, engine::MakeExternal(lock.isolate(), &type.members[i]),
                   v8::None);
  }
  SetHidden(lock, constructor, kTypeOfConstructor, data);
  known.Reset(lock.isolate(), constructor);
  return constructor;
}

const Type* TypeOfStructConstructor(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (!value->IsFunction()) return nullptr;
  const v8::Local<v8::Value> type = Hidden(lock, value, kTypeOfConstructor);
  return type->IsExternal() ? engine::ReadExternal<const Type>(type) : nullptr;
}

void* BytesOfStruct(HostObject instance) {
  const auto view = instance.value().As<v8::DataView>();
  return static_cast<char*>(view->Buffer()->GetBackingStore()->Data()) + view->ByteOffset();
}

v8::MaybeLocal<v8::Value> StructToScript(const IsolateLock& lock, const Type& type,
                                         const void* native) {
  const v8::Local<v8::ArrayBuffer> buffer = v8::ArrayBuffer::New(lock.isolate(), type.size);
  std::memcpy(buffer->GetBackingStore()->Data(), native, type.size);
  return MakeView(lock, type, buffer, 0);
}

bool StructToNative(const IsolateLock& lock, const Type& type, v8::Local<v8::Value> value,
                    void* native, ReleasedUse use) {
  const std::optional<HostObject> host = HostObject::From(value);
  if (host && host->kind() == HostObject::Kind::kStruct &&
      host->pointer<const Type>() == &Canonical(type)) {
    std::memmove(native, BytesOfStruct(*host), type.size);
    return true;
  }
  // These have no fields, and would pass for a struct of zeroes.
  const bool is_other_kind = value->IsArray() || value->IsFunction() || value->IsDate() ||
                             value->IsMap() || value->IsSet() || value->IsArrayBuffer() ||
                             value->IsArrayBufferView();
  if (host || !value->IsObject() || is_other_kind) {
    ThrowTypeError(lock, fmt::format("Expected a {}, or an object with its fields", NameOf(type)));
    return false;
  }
  std::memset(native, 0, type.size);
  for (size_t i = 0; i < type.members.size(); ++i) {
    const Type& field = type.members[i];
    v8::Local<v8::Value> given;
    if (!GetProperty(lock, value.As<v8::Object>(), FieldName(type, i)).ToLocal(&given))
      return false;
    if (!given->IsUndefined() &&
        !ToNative(lock, field, given, static_cast<char*>(native) + field.offset, use)) {
      return false;
    }
  }
  return true;
}

}  // namespace bridge
