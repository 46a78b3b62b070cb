#include "runtime/interop/type_objects.h"

#include "runtime/interop/bindings.h"
#include "runtime/interop/structs.h"
#include "runtime/interop/subclass.h"

namespace bridge {

v8::Local<v8::Object> MakeTypeObjects(const IsolateLock& lock) {
  constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"void", "v"},        {"bool", "B"},     {"int8", "c"},     {"uint8", "C"},
      {"int16", "s"},       {"uint16", "S"},   {"int32", "i"},    {"uint32", "I"},
      {"int64", "q"},       {"uint64", "Q"},   {"float", "f"},    {"double", "d"},
      {"unichar", "S"},     {"id", "@"},       {"protocol", "@"}, {"class", "#"},
      {"UTF8CString", "*"}, {"selector", ":"}, {"pointer", "^v"},
  });
  const v8::Local<v8::Object> types = v8::Object::New(lock.isolate());
  for (const auto& [name, encoding] : kTypes) {
    v8::Local<v8::Object> type;
    if (lock.Get<Bindings>()
            .MakeHostObject(lock, HostObject::Kind::kType, Signature::TypeOf(encoding))
            .ToLocal(&type)) {
      Define(lock, types, name, type, v8::ReadOnly);
    }
  }
  return types;
}

const Type* TypeNamedBy(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (const auto type = HostObject::From(value, HostObject::Kind::kType)) {
    return type->pointer<const Type>();
  }
  if (HostObject::From(value, HostObject::Kind::kProtocol) || DescendsFromClass(lock, value)) {
    return Signature::TypeOf("@");
  }
  return TypeOfStructConstructor(lock, value);
}

}  // namespace bridge
