#include "runtime/interop/subclass.h"

#include "runtime/interop/bindings.h"
#include "runtime/interop/member_properties.h"
#include "runtime/interop/subclass_members.h"
#include "runtime/interop/wrapping.h"

namespace bridge {
namespace {

// `this.super`. Its data is the superclass's prototype.
void GetSuper(const IsolateLock& lock, const CallInfo& info) {
  const std::optional<HostObject> receiver = ResolveHost(info.This());
  if (!receiver) return;
  Return(info, lock.Get<Bindings>().MakeHostObject(lock, HostObject::Kind::kSuperAlias, nullptr,
                                                   receiver->object(), info.Data()));
}

// `C.alloc().init()` must not run the script's `init` on the placeholder. This prototype sends the
// message instead, and the override then gets the real object.
v8::MaybeLocal<v8::Object> MakePlaceholderPrototype(const IsolateLock& lock, Class cls,
                                                    v8::Local<v8::Object> prototype) {
  const v8::Local<v8::Object> made = v8::Object::New(lock.isolate());
  if (!engine::SetPrototype(lock.context(), made, prototype)) return {};
  const ClassMembers& members = ClassMembers::OfInstances(cls, lock.surface());
  for (Class above = cls; objc::IsExtended(above); above = class_getSuperclass(above)) {
    for (const auto& [name, member] : ClassMembers::OfInstances(above, lock.surface()).own()) {
      if (member.methods.front().family == NativeMethod::Family::kInit &&
          members.Find(name) == &member) {
        DefineMember(lock, made, name, member);
      }
    }
  }
  return made;
}

// With no `constructor`, one is made and the members are copied to its prototype. Otherwise the
// members are its prototype. Null if it throws.
const ClassBinding* Register(const IsolateLock& lock, const std::string& name,
                             const SubclassDescription& description,
                             v8::Local<v8::Function> constructor) {
  const Class superclass = description.superclass;
  if (!objc::InheritsFrom(superclass, objc::ClassNamed<"NSObject">())) {
    ThrowTypeError(lock, "Only NSObject and its subclasses can be extended");
    return nullptr;
  }
  const std::optional<SubclassMembers> matched = MatchMembers(lock, description);
  if (!matched) return nullptr;
  Bindings& bindings = lock.Get<Bindings>();
  // The script's getters have just run, and may have used the class.
  if (!constructor.IsEmpty() && bindings.ClassOf(lock, constructor) != Nil) {
    return bindings.Find(bindings.ClassOf(lock, constructor));
  }

  objc::ClassDefinition definition = {
      .name = name.empty() ? class_getName(superclass) : name.c_str(),
      .superclass = superclass,
      .methods = lock.Get<Lifetime>().strategy().SubclassMethods(superclass),
      .protocols = matched->protocols,
  };
  for (const Override& override : matched->overrides) {
    definition.methods.push_back(DefineOverride(lock, override));
  }
  const Class cls = objc::RegisterExtendedClass(std::move(definition));
  ClassBinding* binding = bindings.Bind(lock, cls, constructor, description.members);
  if (binding == nullptr) return nullptr;
  for (const Override& override : matched->overrides) {
    binding->overridden.push_back(override.method.selector);
  }

  const v8::Local<v8::Object> prototype = binding->prototype.Get(lock.isolate());
  if (constructor.IsEmpty() && !CopyOwnProperties(lock, description.members, prototype)) {
    return nullptr;
  }
  DefineAccessor(lock, prototype, "super", AsCallback<GetSuper>, nullptr,
                 bindings.Find(superclass)->prototype.Get(lock.isolate()));
  v8::Local<v8::Object> for_placeholders;
  v8::Local<v8::Object> placeholder;
  if (!MakePlaceholderPrototype(lock, cls, prototype).ToLocal(&for_placeholders) ||
      !bindings.MakeBlank(lock, for_placeholders).ToLocal(&placeholder)) {
    return nullptr;
  }
  binding->blank_placeholder.Reset(lock.isolate(), placeholder);
  return binding;
}

// Its own: a subclass does not expose again what its superclass did.
v8::MaybeLocal<v8::Value> OwnStatic(const IsolateLock& lock, v8::Local<v8::Function> constructor,
                                    std::string_view name) {
  if (!constructor->HasOwnProperty(lock.context(), Text(lock, name)).FromMaybe(false)) {
    return v8::Undefined(lock.isolate());
  }
  return GetProperty(lock, constructor, name);
}

std::optional<Class> RegisterConstructor(const IsolateLock& lock,
                                         v8::Local<v8::Function> constructor) {
  const std::optional<Class> superclass =
      ClassOfConstructor(lock, engine::GetPrototype(constructor));
  if (!superclass) return std::nullopt;
  SubclassDescription description = {*superclass, {}, {}, {}};
  v8::Local<v8::Value> prototype;
  v8::Local<v8::Value> name;
  if (!GetProperty(lock, constructor, "prototype").ToLocal(&prototype) ||
      !OwnStatic(lock, constructor, "ObjCClassName").ToLocal(&name) ||
      !OwnStatic(lock, constructor, "ObjCProtocols").ToLocal(&description.protocols) ||
      !OwnStatic(lock, constructor, "ObjCExposedMethods").ToLocal(&description.exposed_methods)) {
    return std::nullopt;
  }
  if (!prototype->IsObject() || prototype->IsProxy() || HostObject::From(prototype)) {
    return ThrowTypeError(lock, "The prototype of a native subclass must be an ordinary object");
  }
  description.members = prototype.As<v8::Object>();
  if (!name->IsString()) name = constructor->GetDebugName();
  if (Register(lock, Display(lock, name), description, constructor) == nullptr) return std::nullopt;
  return lock.Get<Bindings>().ClassOf(lock, constructor);
}

}  // namespace

void Extend(const IsolateLock& lock, const CallInfo& info) {
  const std::optional<Class> superclass = ClassOfConstructor(lock, info.This());
  if (!superclass) return;
  if (*superclass == Nil || !info[0]->IsObject() ||
      !(info[1]->IsObject() || info.Length() < 2 || info[1]->IsUndefined())) {
    ThrowTypeError(lock, "Expected Class.extend(members, {name, protocols, exposedMethods})");
    return;
  }
  const v8::Local<v8::Object> options =
      info[1]->IsObject() ? info[1].As<v8::Object>() : v8::Object::New(lock.isolate());
  SubclassDescription description = {*superclass, info[0].As<v8::Object>(), {}, {}};
  v8::Local<v8::Value> name;
  if (!GetProperty(lock, options, "name").ToLocal(&name) ||
      !GetProperty(lock, options, "protocols").ToLocal(&description.protocols) ||
      !GetProperty(lock, options, "exposedMethods").ToLocal(&description.exposed_methods)) {
    return;
  }
  if (!name->IsUndefined() && !name->IsString()) {
    ThrowTypeError(lock, "The name of a class must be a string");
  } else if (const ClassBinding* binding =
                 Register(lock, name->IsString() ? Display(lock, name) : "", description, {})) {
    info.GetReturnValue().Set(binding->constructor.Get(lock.isolate()));
  }
}

bool DescendsFromClass(const IsolateLock& lock, v8::Local<v8::Value> value) {
  for (; value->IsFunction() && !value->IsProxy();
       value = engine::GetPrototype(value.As<v8::Object>())) {
    if (lock.Get<Bindings>().ClassOf(lock, value.As<v8::Object>()) != Nil) return true;
  }
  return false;
}

std::optional<Class> ClassOfConstructor(const IsolateLock& lock, v8::Local<v8::Value> value) {
  while (value->IsProxy()) value = value.As<v8::Proxy>()->GetTarget();
  if (!value->IsFunction()) return Nil;
  if (const Class cls = lock.Get<Bindings>().ClassOf(lock, value.As<v8::Object>())) return cls;
  if (!DescendsFromClass(lock, value)) return Nil;
  return RegisterConstructor(lock, value.As<v8::Function>());
}

}  // namespace bridge
