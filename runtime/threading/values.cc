#include "runtime/threading/values.h"

namespace bridge {

v8::Local<v8::String> Text(const IsolateLock& lock, std::string_view utf8) {
  utf8 = utf8.substr(0, v8::String::kMaxLength);
  return v8::String::NewFromUtf8(lock.isolate(), utf8.data(), v8::NewStringType::kNormal,
                                 static_cast<int>(utf8.size()))
      .ToLocalChecked();
}

std::string Display(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (value->IsSymbol()) {
    const v8::Local<v8::Value> name = value.As<v8::Symbol>()->Description(lock.isolate());
    return "Symbol(" + (name->IsString() ? Display(lock, name) : "") + ")";
  }
  const v8::String::Utf8Value text(lock.isolate(), value);
  return *text == nullptr ? "[object]" : std::string(*text, text.length());
}

Thrown ThrowError(const IsolateLock& lock, std::string_view message) {
  lock.Throw(v8::Exception::Error(Text(lock, message)));
  return {};
}

Thrown ThrowTypeError(const IsolateLock& lock, std::string_view message) {
  lock.Throw(v8::Exception::TypeError(Text(lock, message)));
  return {};
}

Thrown ThrowRangeError(const IsolateLock& lock, std::string_view message) {
  lock.Throw(v8::Exception::RangeError(Text(lock, message)));
  return {};
}

bool CheckArgumentCount(const IsolateLock& lock, const CallInfo& info, int expected) {
  if (info.Length() == expected) return true;
  ThrowError(lock, fmt::format(R"(Actual arguments count: "{}". Expected: "{}".)", info.Length(),
                               expected));
  return false;
}

v8::MaybeLocal<v8::Value> GetProperty(const IsolateLock& lock, v8::Local<v8::Object> object,
                                      std::string_view name) {
  return object->Get(lock.context(), Text(lock, name));
}

void Define(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
            v8::Local<v8::Value> value, v8::PropertyAttribute attributes) {
  std::ignore = object->DefineOwnProperty(lock.context(), Text(lock, name), value, attributes);
}

v8::MaybeLocal<v8::Array> OwnNames(const IsolateLock& lock, v8::Local<v8::Object> object) {
  return object->GetPropertyNames(lock.context(), v8::KeyCollectionMode::kOwnOnly,
                                  v8::ALL_PROPERTIES, v8::IndexFilter::kSkipIndices);
}

std::optional<OwnProperty> FindOwnProperty(const IsolateLock& lock, v8::Local<v8::Object> object,
                                           v8::Local<v8::Name> name) {
  v8::Local<v8::Value> found;
  if (!object->GetOwnPropertyDescriptor(lock.context(), name).ToLocal(&found) ||
      !found->IsObject()) {
    return std::nullopt;
  }
  const auto descriptor = found.As<v8::Object>();
  const auto field = [&](std::string_view key) {
    return GetProperty(lock, descriptor, key)
        .FromMaybe(v8::Undefined(lock.isolate()).As<v8::Value>());
  };
  OwnProperty property;
  if (descriptor->HasOwnProperty(lock.context(), Text(lock, "value")).FromMaybe(false)) {
    property.value = field("value");
    property.writable = field("writable")->IsTrue();
  } else {
    property.getter = field("get");
    property.setter = field("set");
  }
  property.enumerable = field("enumerable")->IsTrue();
  property.configurable = field("configurable")->IsTrue();
  return property;
}

bool DefineOwnProperty(const IsolateLock& lock, v8::Local<v8::Object> object,
                       v8::Local<v8::Name> name, const OwnProperty& property) {
  v8::PropertyDescriptor descriptor =
      property.value.IsEmpty() ? v8::PropertyDescriptor(property.getter, property.setter)
                               : v8::PropertyDescriptor(property.value, property.writable);
  descriptor.set_enumerable(property.enumerable);
  descriptor.set_configurable(property.configurable);
  return object->DefineProperty(lock.context(), name, descriptor).IsJust();
}

bool CopyOwnProperties(const IsolateLock& lock, v8::Local<v8::Object> from,
                       v8::Local<v8::Object> to) {
  v8::Local<v8::Array> names;
  if (!OwnNames(lock, from).ToLocal(&names)) return false;
  for (uint32_t i = 0; i < names->Length(); ++i) {
    v8::Local<v8::Value> name;
    if (!names->Get(lock.context(), i).ToLocal(&name)) return false;
    const std::optional<OwnProperty> property = FindOwnProperty(lock, from, name.As<v8::Name>());
    if (property && !DefineOwnProperty(lock, to, name.As<v8::Name>(), *property)) return false;
  }
  return true;
}

v8::Local<v8::Value> Hidden(const IsolateLock& lock, v8::Local<v8::Value> object,
                            std::string_view name) {
  return object.As<v8::Object>()
      ->GetPrivate(lock.context(), v8::Private::ForApi(lock.isolate(), Text(lock, name)))
      .FromMaybe(v8::Undefined(lock.isolate()).As<v8::Value>());
}

void SetHidden(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
               v8::Local<v8::Value> value) {
  std::ignore = object->SetPrivate(lock.context(),
                                   v8::Private::ForApi(lock.isolate(), Text(lock, name)), value);
}

v8::MaybeLocal<v8::Value> CallHook(const IsolateLock& lock, std::string_view name,
                                   std::vector<v8::Local<v8::Value>> arguments) {
  const v8::Local<v8::Value> hook = Hidden(lock, lock.context()->Global(), name);
  if (!hook->IsFunction()) return {};  // Execution is being terminated.
  return hook.As<v8::Function>()->Call(lock.context(), v8::Undefined(lock.isolate()),
                                       static_cast<int>(arguments.size()), arguments.data());
}

v8::MaybeLocal<v8::Function> MakeFunction(const IsolateLock& lock, v8::FunctionCallback callback,
                                          v8::Local<v8::Value> data) {
  return v8::Function::New(lock.context(), callback, data, 0, v8::ConstructorBehavior::kThrow);
}

void DefineFunction(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
                    v8::FunctionCallback callback, v8::Local<v8::Value> data) {
  v8::Local<v8::Function> function;
  if (!MakeFunction(lock, callback, data).ToLocal(&function)) return;
  const v8::Local<v8::String> key = Text(lock, name);
  function->SetName(key);
  std::ignore = object->DefineOwnProperty(lock.context(), key, function, v8::DontEnum);
}

void DefineAccessor(const IsolateLock& lock, v8::Local<v8::Object> object, std::string_view name,
                    v8::FunctionCallback getter, v8::FunctionCallback setter,
                    v8::Local<v8::Value> data, v8::PropertyAttribute attributes) {
  v8::Local<v8::Function> get;
  v8::Local<v8::Function> set;
  if (!MakeFunction(lock, getter, data).ToLocal(&get)) return;
  if (setter != nullptr && !MakeFunction(lock, setter, data).ToLocal(&set)) return;
  object->SetAccessorProperty(Text(lock, name), get, set, attributes);
}

}  // namespace bridge
