// Resolves a global that nothing else defines to a native struct, function, constant, class,
// protocol or enum.

#include <algorithm>
#include <cctype>

#include "runtime/builtins/builtins.h"
#include "runtime/interop/bindings.h"
#include "runtime/interop/metadata.h"
#include "runtime/interop/native_call.h"
#include "runtime/interop/structs.h"

namespace bridge {
namespace {

// One that shares its name with a class, as NSObject does, is NSObjectProtocol.
Protocol* ProtocolCalled(const std::string& name) {
  constexpr std::string_view kSuffix = "Protocol";
  Protocol* protocol = FindProtocol(name);
  if (protocol != nullptr || !name.ends_with(kSuffix)) return protocol;
  return FindProtocol(name.substr(0, name.size() - kSuffix.size()));
}

bool StartsWord(std::string_view name, size_t at) {
  const auto is_upper = [name](size_t i) {
    return i < name.size() && std::isupper(static_cast<unsigned char>(name[i])) != 0;
  };
  constexpr size_t kAfterPrefix = 2;  // As in NSURLError.
  return at == 0 ||
         (is_upper(at) && (at == kAfterPrefix || !is_upper(at - 1) || !is_upper(at + 1)));
}

// As TypeScript's enums, it maps names to values and values to names. NativeScript drops the words
// that all members share with the enum's name, and which members there are depends on the SDK. So a
// member answers to each name that could come of that, and lists the shortest.
v8::Local<v8::Value> MakeEnum(const IsolateLock& lock, std::string_view name,
                              const std::vector<EnumDeclaration::Member>& members) {
  const v8::Local<v8::Object> made = v8::Object::New(lock.isolate());
  const auto add = [&](std::string_view key, v8::Local<v8::Value> value, bool is_listed) {
    if (!made->HasOwnProperty(lock.context(), Text(lock, key)).FromMaybe(true))
      Define(lock, made, key, value, is_listed ? v8::None : v8::DontEnum);
  };
  for (const EnumDeclaration::Member& member : members) {
    const std::string_view full = member.name;
    const auto value = v8::Number::New(lock.isolate(), static_cast<double>(member.value));
    size_t shortest = std::ranges::mismatch(full, name).in1 - full.begin();
    while (!StartsWord(full, shortest)) --shortest;
    for (size_t at = 0; at <= shortest; ++at) {
      if (StartsWord(full, at)) add(full.substr(at), value, at == shortest);
    }
    add(Display(lock, value), Text(lock, full.substr(shortest)), true);
  }
  std::ignore = made->SetIntegrityLevel(lock.context(), v8::IntegrityLevel::kFrozen);
  return made;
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
  if (Protocol* protocol = ProtocolCalled(name)) {
    return or_empty(lock.Get<Bindings>().ProtocolObject(lock, protocol));
  }
  if (const std::optional<int64_t> value = FindEnumerator(name)) {
    return v8::Number::New(lock.isolate(), static_cast<double>(*value));
  }
  const std::vector<EnumDeclaration::Member> members = FindEnum(name);
  if (!members.empty()) return MakeEnum(lock, name, members);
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
