// Resolves a global that nothing else defines to a native struct, function, constant, class or
// protocol.

#include "runtime/builtins/builtins.h"
#include "runtime/interop/bindings.h"
#include "runtime/interop/metadata.h"
#include "runtime/interop/native_call.h"
#include "runtime/interop/structs.h"

namespace bridge {
namespace {

// One that shares its name with a class, as NSObject does, is NSObjectProtocol.
Protocol* FindProtocol(const std::string& name) {
  constexpr std::string_view kSuffix = "Protocol";
  Protocol* protocol = objc_getProtocol(name.c_str());
  if (protocol != nullptr || !name.ends_with(kSuffix)) return protocol;
  return objc_getProtocol(name.substr(0, name.size() - kSuffix.size()).c_str());
}

// Empty if there is no such name.
v8::Local<v8::Value> Resolve(const IsolateLock& lock, const std::string& name) {
  const auto or_empty = []<typename T>(v8::MaybeLocal<T> maybe) -> v8::Local<v8::Value> {
    return maybe.FromMaybe(v8::Local<T>());
  };
  if (const StructDeclaration* declared = FindStructByName(name)) {
    return or_empty(lock.Get<Structs>().ConstructorOf(lock, *Signature::TypeOf(declared->type)));
  }
  if (const NativeFunctionRow* function = FindFunction(name)) {
    return or_empty(MakeFunction(lock, AsCallback<CallFunction>,
                                 engine::MakeExternal(lock.isolate(), function)));
  }
  if (const ConstantDeclaration* constant = FindConstant(name)) {
    return or_empty(ToScript(lock, *Signature::TypeOf(constant->type), constant->address));
  }
  if (const Class cls = objc_lookUpClass(name.c_str())) {
    return or_empty(ObjectToScript(lock, objc::AsObject(cls)));
  }
  if (Protocol* protocol = FindProtocol(name)) {
    return or_empty(lock.Get<Bindings>().ProtocolObject(lock, protocol));
  }
  return {};
}

// Its data is the object, nearer to the global, that keeps what has been resolved.
engine::Intercepted GetName(v8::Local<v8::Name> name,
                            const v8::PropertyCallbackInfo<v8::Value>& info) {
  if (!name->IsString()) return engine::PassOn();
  const IsolateLock& lock = IsolateLock::Current(info.GetIsolate());
  const v8::Local<v8::Value> value = Resolve(lock, Display(lock, name));
  if (value.IsEmpty()) return engine::PassOn();
  std::ignore =
      info.Data().As<v8::Object>()->DefineOwnProperty(lock.context(), name, value, v8::DontEnum);
  info.GetReturnValue().Set(value);
  return engine::Intercept();
}

}  // namespace

void InstallNativeNames(const IsolateLock& lock, v8::Local<v8::Object> binding) {
  const v8::Local<v8::Object> resolved = v8::Object::New(lock.isolate());
  const v8::Local<v8::ObjectTemplate> resolver = v8::ObjectTemplate::New(lock.isolate());
  resolver->SetHandler(
      v8::NamedPropertyHandlerConfiguration(GetName, nullptr, nullptr, nullptr, nullptr, resolved,
                                            v8::PropertyHandlerFlags::kNonMasking));
  engine::SetPrototype(lock.context(), resolved,
                       resolver->NewInstance(lock.context()).ToLocalChecked());
  Define(lock, binding, "nativeNames", resolved);
}

}  // namespace bridge
