#include "runtime/interop/member_properties.h"

#include "runtime/interop/bindings.h"
#include "runtime/interop/method_call.h"

namespace bridge {
namespace {

void MakeMethodFunction(v8::Local<v8::Name> name, const v8::PropertyCallbackInfo<v8::Value>& info) {
  const IsolateLock& lock = IsolateLock::Current(info.GetIsolate());
  v8::Local<v8::Function> function;
  if (!MakeFunction(lock, AsCallback<CallMember>, info.Data()).ToLocal(&function)) return;
  function->SetName(name.As<v8::String>());
  lock.Get<Bindings>().NoteFilledIn(lock, engine::HolderOf(info));
  info.GetReturnValue().Set(function);
}

// As an assignment does that meets no accessor.
void Shadow(const IsolateLock& lock, const CallInfo& info, v8::Local<v8::Value> name) {
  std::ignore = info.This()->CreateDataProperty(lock.context(), name.As<v8::Name>(), info[0]);
}

// An assignment to a subclass's prototype or constructor defines a member. One to anything else
// would be lost without a word outside strict mode.
void RefuseWrite(const IsolateLock& lock, const CallInfo& info) {
  const NativeMethod& getter = engine::ReadExternal<const Member>(info.Data())->methods.front();
  const std::string name = getter.property.empty() ? sel_getName(getter.selector) : getter.property;
  if (HostObject::From(info.This()) || lock.Get<Bindings>().ClassOf(lock, info.This()) != Nil) {
    ThrowTypeError(lock, name + " is read-only");
  } else {
    Shadow(lock, info, Text(lock, name));
  }
}

void GiveMethod(const IsolateLock& /*lock*/, const CallInfo& info) {
  info.GetReturnValue().Set(info.Data());
}

// Scripts may rely on the JavaScript property that such an assignment makes, so it only warns.
void WarnOfWrite(const IsolateLock& lock, const CallInfo& info) {
  const v8::Local<v8::Value> name = info.Data().As<v8::Function>()->GetName();
  if (!info[0]->IsFunction() && HostObject::From(info.This())) {
    const std::string text = Display(lock, name);
    lock.realm().Log(ConsoleLevel::kWarning,
                     fmt::format("Assigning to {} hides a method, and native code does not see it. "
                                 R"(Call {}(), or set "surface": "nativescript")",
                                 text, ScriptName(objc::SetterOf(text))));
  }
  Shadow(lock, info, name);
}

// A method that NativeScript's surface has as a writable accessor.
void DefineWithWarning(const IsolateLock& lock, v8::Local<v8::Object> target, std::string_view name,
                       const Member& member) {
  v8::Local<v8::Function> function;
  if (!MakeFunction(lock, AsCallback<CallMember>, engine::MakeExternal(lock.isolate(), &member))
           .ToLocal(&function)) {
    return;
  }
  function->SetName(Text(lock, name));
  DefineAccessor(lock, target, name, AsCallback<GiveMethod>, AsCallback<WarnOfWrite>, function);
}

}  // namespace

void DefineMember(const IsolateLock& lock, v8::Local<v8::Object> target, std::string_view name,
                  const Member& member) {
  const v8::Local<v8::Value> data = engine::MakeExternal(lock.isolate(), &member);
  const NativeMethod& first = member.methods.front();
  if (member.is_accessor()) {
    DefineAccessor(lock, target, name, AsCallback<CallMember>,
                   member.methods.size() > 1 ? AsCallback<CallMember> : AsCallback<RefuseWrite>,
                   data);
  } else if (first.is_property && first.property == name && !first.setter.empty()) {
    DefineWithWarning(lock, target, name, member);
  } else {
    // A class has hundreds of methods, and a script calls a few.
    std::ignore = target->SetLazyDataProperty(lock.context(), Text(lock, name), MakeMethodFunction,
                                              data, v8::DontEnum);
  }
}

void DefineMembers(const IsolateLock& lock, v8::Local<v8::Object> target,
                   const ClassMembers& members) {
  // V8 rebuilds a fast object for each lazy property that it is given. Deleting a property that is
  // not the last makes it a dictionary instead.
  const std::array scaffolds = {v8::Private::New(lock.isolate()), v8::Private::New(lock.isolate())};
  for (const auto& name : scaffolds) std::ignore = target->SetPrivate(lock.context(), name, target);
  for (const auto& name : scaffolds) std::ignore = target->DeletePrivate(lock.context(), name);
  for (const auto& [name, member] : members.own()) DefineMember(lock, target, name, member);
}

}  // namespace bridge
