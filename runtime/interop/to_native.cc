#include <cmath>

#include "runtime/interop/adapters.h"
#include "runtime/interop/blocks.h"
#include "runtime/interop/conversion.h"
#include "runtime/interop/memory.h"
#include "runtime/interop/strings.h"
#include "runtime/interop/structs.h"
#include "runtime/interop/subclass.h"
#include "runtime/interop/wrapping.h"

namespace bridge {
namespace {

using Kind = Type::Kind;

Thrown Mismatch(const IsolateLock& lock, std::string_view expected, v8::Local<v8::Value> value) {
  const std::string found = value->IsNull() ? "null" : Display(lock, value->TypeOf(lock.isolate()));
  return ThrowTypeError(lock, fmt::format("Expected {}, but got {}", expected, found));
}

std::optional<double> ToNumber(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (value->IsNumber()) return value.As<v8::Number>()->Value();
  if (value->IsBoolean()) return value->IsTrue() ? 1 : 0;
  return Mismatch(lock, "a number", value);
}

// A number past the 64-bit range is clamped, so that NSNotFound survives being a double.
std::optional<uint64_t> ToInteger(const IsolateLock& lock, const Type& type,
                                  v8::Local<v8::Value> value) {
  if (value->IsBigInt()) {
    const auto big = value.As<v8::BigInt>();
    return type.kind == Kind::kBool ? big->WordCount() > 0 : big->Uint64Value();
  }
  const std::optional<double> number = ToNumber(lock, value);
  if (!number) return std::nullopt;
  if (std::isnan(*number)) return 0;
  if (type.kind == Kind::kBool) return *number != 0;
  if (*number == 0x1p63 || (*number > 0x1p63 && type.kind == Kind::kSigned)) return INT64_MAX;
  if (*number >= 0x1p64) return UINT64_MAX;
  if (*number >= 0) return static_cast<uint64_t>(*number);
  return static_cast<int64_t>(std::max(*number, -0x1p63));
}

std::optional<id> NumberToNative(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (value->IsBoolean()) {
    return objc::SendToClass<"NSNumber", "numberWithBool:">(static_cast<BOOL>(value->IsTrue()));
  }
  if (value->IsInt32()) {
    return objc::SendToClass<"NSNumber", "numberWithInt:">(value.As<v8::Int32>()->Value());
  }
  if (value->IsBigInt()) {
    bool fits = false;
    const int64_t with_sign = value.As<v8::BigInt>()->Int64Value(&fits);
    if (fits) return objc::SendToClass<"NSNumber", "numberWithLongLong:">(with_sign);
    const uint64_t without = value.As<v8::BigInt>()->Uint64Value(&fits);
    if (fits) return objc::SendToClass<"NSNumber", "numberWithUnsignedLongLong:">(without);
    return ThrowRangeError(lock, "A BigInt of more than 64 bits has no NSNumber");
  }
  return objc::SendToClass<"NSNumber", "numberWithDouble:">(value.As<v8::Number>()->Value());
}

std::optional<id> DateToNative(const IsolateLock& lock, v8::Local<v8::Date> date) {
  if (std::isnan(date->ValueOf())) return ThrowRangeError(lock, "An invalid Date has no NSDate");
  return objc::SendToClass<"NSDate", "dateWithTimeIntervalSince1970:">(date->ValueOf() / 1000);
}

std::optional<id> HostToNative(const IsolateLock& lock, HostObject host, ReleasedUse use) {
  if (IsWrapper(host)) return Unwrap(lock, host, use);
  if (host.kind() == HostObject::Kind::kProtocol) return host.pointer<objc_object>();
  if (host.kind() == HostObject::Kind::kPointer) return static_cast<id>(AddressOfPointer(host));
  if (host.kind() == HostObject::Kind::kPlaceholder) {
    return ThrowTypeError(lock,
                          "The result of alloc() is no object until an initializer is called");
  }
  return ThrowTypeError(lock, "A struct, type, queue or Reference cannot be passed as an object");
}

// A typed array is data, unless the type asks for an array.
std::optional<id> InstanceToNative(const IsolateLock& lock, const Type& type,
                                   v8::Local<v8::Value> value, ReleasedUse use) {
  if (type.tag != "NSArray" || !value->IsTypedArray()) return ObjectToNative(lock, value, use);
  return MakeArrayAdapter(lock, value.As<v8::Object>()).Autorelease();
}

std::optional<id> ClassToNative(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (value->IsNullOrUndefined()) return nil;
  const std::optional<Class> cls = ClassOfConstructor(lock, value);
  if (!cls) return std::nullopt;
  if (*cls == Nil) return Mismatch(lock, "a class", value);
  return objc::AsObject(*cls);
}

std::optional<const void*> SelectorToNative(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (value->IsNullOrUndefined()) return nullptr;
  if (!value->IsString()) return Mismatch(lock, "the name of a selector", value);
  return sel_registerName(Display(lock, value).c_str());
}

std::optional<id> KeepIfReturned(const IsolateLock& lock, std::optional<id> object,
                                 ReleasedUse use) {
  if (object && use == ReleasedUse::kReturnValue && *object != nil &&
      !objc::IsDeallocating(*object)) {
    lock.KeepForCaller(objc::Retained::Retain(*object));
  }
  return object;
}

std::optional<const void*> TextToNative(const IsolateLock& lock, v8::Local<v8::Value> value,
                                        ReleasedUse use) {
  if (!value->IsString()) return AddressOf(lock, value);
  const std::string text = Display(lock, value);
  const id data =
      objc::SendToClass<"NSData", "dataWithBytes:length:">(text.c_str(), text.size() + 1);
  KeepIfReturned(lock, data, use);
  return objc::Send<"bytes", const void*>(data);
}

bool ArrayToNative(const IsolateLock& lock, const Type& type, v8::Local<v8::Value> value,
                   char* native, ReleasedUse use) {
  const Type& element = type.members.front();
  const size_t count = type.size / element.size;
  if (!value->IsArray() || value.As<v8::Array>()->Length() != count) {
    Mismatch(lock, fmt::format("an array of {}", count), value);
    return false;
  }
  for (uint32_t i = 0; i < count; ++i) {
    v8::Local<v8::Value> item;
    if (!value.As<v8::Array>()->Get(lock.context(), i).ToLocal(&item) ||
        !ToNative(lock, element, item, native + (i * element.size), use)) {
      return false;
    }
  }
  return true;
}

// Stores the low `size` bytes, if there is a value.
template <typename T>
bool Put(void* native, const std::optional<T>& value, size_t size = sizeof(void*)) {
  if (value) std::memcpy(native, static_cast<const void*>(&*value), size);
  return value.has_value();
}

}  // namespace

v8::Local<v8::Value> Unboxed(v8::Local<v8::Value> value) {
  if (!value->IsObject()) return value;
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  if (value->IsStringObject()) return value.As<v8::StringObject>()->ValueOf();
  if (value->IsNumberObject())
    return v8::Number::New(isolate, value.As<v8::NumberObject>()->ValueOf());
  if (value->IsBooleanObject())
    return v8::Boolean::New(isolate, value.As<v8::BooleanObject>()->ValueOf());
  if (value->IsBigIntObject()) return value.As<v8::BigIntObject>()->ValueOf();
  if (value->IsSymbolObject()) return value.As<v8::SymbolObject>()->ValueOf();
  return value;
}

std::optional<id> ObjectToNative(const IsolateLock& lock, v8::Local<v8::Value> value,
                                 ReleasedUse use) {
  if (value->IsNullOrUndefined()) return nil;
  if (const std::optional<HostObject> host = ResolveHost(value)) {
    return HostToNative(lock, *host, use);
  }
  value = Unboxed(value);
  if (value->IsString()) {
    const id string = StringToNative(lock, value.As<v8::String>());
    return string == nil ? std::nullopt : std::optional(string);
  }
  if (value->IsNumber() || value->IsBoolean() || value->IsBigInt())
    return NumberToNative(lock, value);
  if (value->IsDate()) return DateToNative(lock, value.As<v8::Date>());
  if (!value->IsObject()) return Mismatch(lock, "an object", value);
  if (value->IsFunction()) {
    if (const std::optional<HostObject> block = NativeBlockOf(lock, value)) {
      return Unwrap(lock, *block, use);
    }
    const std::optional<Class> cls = ClassOfConstructor(lock, value);
    if (!cls) return std::nullopt;
    if (*cls != Nil) return objc::AsObject(*cls);
  }
  return MakeAdapter(lock, value.As<v8::Object>()).Autorelease();
}

bool ToNative(const IsolateLock& lock, const Type& type, v8::Local<v8::Value> value, void* native,
              ReleasedUse use) {
  if (type.kind != Kind::kObject) value = Unboxed(value);
  switch (type.kind) {
    case Kind::kVoid:
    case Kind::kUnsupported:
      break;
    case Kind::kBool:
    case Kind::kSigned:
    case Kind::kUnsigned:
      return Put(native, ToInteger(lock, type, value), type.size);
    case Kind::kFloat:
      if (type.size == sizeof(double)) return Put(native, ToNumber(lock, value));
      return Put(native, std::optional<float>(ToNumber(lock, value)), sizeof(float));
    case Kind::kCString:
      return Put(native, TextToNative(lock, value, use));
    case Kind::kSelector:
      return Put(native, SelectorToNative(lock, value));
    case Kind::kObject:
      return Put(native, KeepIfReturned(lock, InstanceToNative(lock, type, value, use), use));
    case Kind::kClass:
      return Put(native, ClassToNative(lock, value));
    case Kind::kBlock:
      return Put(native, KeepIfReturned(
                             lock, BlockToNative(lock, value, Signature::OfBlock(type), use), use));
    case Kind::kPointer:
      return Put(native, AddressOf(lock, value));
    case Kind::kStruct:
      return StructToNative(lock, type, value, native, use);
    case Kind::kArray:
      return ArrayToNative(lock, type, value, static_cast<char*>(native), use);
  }
  return true;
}

}  // namespace bridge
