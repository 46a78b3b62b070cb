#include "runtime/interop/bindings.h"

#include "runtime/interop/array_access.h"
#include "runtime/interop/construction.h"
#include "runtime/interop/member_properties.h"
#include "runtime/interop/metadata.h"
#include "runtime/interop/method_call.h"
#include "runtime/interop/subclass.h"
#include "runtime/lifetime/lifetime.h"

namespace bridge {

Bindings::Bindings(const IsolateLock& lock)
    : class_name_(lock.isolate(), v8::Private::New(lock.isolate())),
      host_objects_(lock.isolate(), v8::ObjectTemplate::New(lock.isolate())) {
  host_objects_.Get(lock.isolate())->SetInternalFieldCount(HostObject::kFieldCount);
}

const ClassBinding* Bindings::Find(Class cls) const {
  if (recent_ != nullptr && recent_->cls == cls) return recent_;
  const auto found = classes_.find(cls);
  return found == classes_.end() ? nullptr : recent_ = &found->second;
}

const ClassBinding* Bindings::Of(const IsolateLock& lock, Class cls) {
  if (const ClassBinding* known = Find(cls)) return known;
  const v8::HandleScope handles(lock.isolate());
  const ClassBinding* binding = Bind(lock, cls, {}, {});
  if (binding == nullptr) return nullptr;
  const v8::Local<v8::Function> constructor = binding->constructor.Get(lock.isolate());
  const v8::Local<v8::Object> prototype = binding->prototype.Get(lock.isolate());
  DefineMembers(lock, constructor, ClassMembers::OfClass(cls, lock.surface()));
  DefineMembers(lock, prototype, ClassMembers::OfInstances(cls, lock.surface()));
  if (class_getSuperclass(cls) == Nil) {
    DefineFunction(lock, constructor, "alloc", AsCallback<MakePlaceholder>);
    DefineFunction(lock, constructor, "extend", AsCallback<Extend>);
    DefineFunction(lock, prototype, "toString", AsCallback<DescribeReceiver>);
  }
  if (cls == objc::ClassNamed<"NSArray">()) DefineArrayIterator(lock, prototype);
  return binding;
}

ClassBinding* Bindings::Bind(const IsolateLock& lock, Class cls,
                             v8::Local<v8::Function> constructor, v8::Local<v8::Object> prototype) {
  v8::Isolate* isolate = lock.isolate();
  const v8::Local<v8::FunctionTemplate> function_template =
      v8::FunctionTemplate::New(isolate, AsCallback<Construct>);
  function_template->SetClassName(Text(lock, class_getName(cls)));
  function_template->ReadOnlyPrototype();
  const v8::Local<v8::ObjectTemplate> wrappers = function_template->InstanceTemplate();
  wrappers->SetInternalFieldCount(HostObject::kFieldCount);
  const Strategy& strategy = lock.Get<Lifetime>().strategy();
  if (strategy.Covers(cls)) strategy.PrepareTemplate(wrappers);
  if (objc::InheritsFrom(cls, objc::ClassNamed<"NSArray">())) AddArrayIndices(wrappers);

  const bool has_script_constructor = !constructor.IsEmpty();
  if (!has_script_constructor) {
    v8::Local<v8::Value> made;
    if (!function_template->GetFunction(lock.context()).ToLocal(&constructor) ||
        !GetProperty(lock, constructor, "prototype").ToLocal(&made)) {
      return nullptr;
    }
    prototype = made.As<v8::Object>();
    if (const Class superclass = class_getSuperclass(cls)) {
      const ClassBinding* above = Of(lock, superclass);
      if (above == nullptr ||
          !engine::SetPrototype(lock.context(), constructor, above->constructor.Get(isolate)) ||
          !engine::SetPrototype(lock.context(), prototype, above->prototype.Get(isolate))) {
        return nullptr;
      }
    }
  }
  v8::Local<v8::Object> wrapper;
  v8::Local<v8::Object> placeholder;
  if (!wrappers->NewInstance(lock.context()).ToLocal(&wrapper) ||
      (has_script_constructor && !engine::SetPrototype(lock.context(), wrapper, prototype)) ||
      !MakeBlank(lock, prototype).ToLocal(&placeholder)) {
    return nullptr;
  }
  std::ignore = constructor->SetPrivate(lock.context(), class_name_.Get(isolate),
                                        engine::MakeExternal(isolate, cls));
  ClassBinding& binding = classes_[cls];
  binding.cls = cls;
  binding.constructor.Reset(isolate, constructor);
  binding.prototype.Reset(isolate, prototype);
  binding.blank_wrapper.Reset(isolate, wrapper);
  binding.blank_placeholder.Reset(isolate, placeholder);
  return &binding;
}

v8::MaybeLocal<v8::Object> Bindings::MakeBlank(const IsolateLock& lock,
                                               v8::Local<v8::Value> prototype) const {
  v8::Local<v8::Object> object;
  if (!host_objects_.Get(lock.isolate())->NewInstance(lock.context()).ToLocal(&object)) return {};
  if (!prototype.IsEmpty() && !engine::SetPrototype(lock.context(), object, prototype)) return {};
  return object;
}

v8::MaybeLocal<v8::Object> Bindings::MakeHostObject(const IsolateLock& lock, HostObject::Kind kind,
                                                    const void* pointer, v8::Local<v8::Value> value,
                                                    v8::Local<v8::Value> prototype) const {
  v8::Local<v8::Object> object;
  if (!MakeBlank(lock, prototype).ToLocal(&object)) return {};
  return HostObject::Initialize(object, kind, pointer, value).object();
}

v8::MaybeLocal<v8::Object> Bindings::ProtocolObject(const IsolateLock& lock, Protocol* protocol) {
  // By name, as GCC's runtime has a copy of a protocol for each library that mentions it.
  const std::string name = protocol_getName(protocol);
  if (protocols_[name].IsEmpty()) {
    v8::Local<v8::Object> object;
    if (Protocol* fullest = FindProtocol(name)) protocol = fullest;
    if (!MakeHostObject(lock, HostObject::Kind::kProtocol, protocol).ToLocal(&object)) return {};
    Define(lock, object, "name", Text(lock, name), v8::ReadOnly);
    protocols_[name].Reset(lock.isolate(), object);
  }
  return protocols_[name].Get(lock.isolate());
}

Class Bindings::ClassOf(const IsolateLock& lock, v8::Local<v8::Object> function) const {
  if (recent_ != nullptr && recent_->constructor == function) return recent_->cls;
  v8::Local<v8::Value> cls;
  if (!function->GetPrivate(lock.context(), class_name_.Get(lock.isolate())).ToLocal(&cls) ||
      !cls->IsExternal()) {
    return Nil;
  }
  return engine::ReadExternal<objc_class>(cls);
}

void Bindings::NoteFilledIn(const IsolateLock& lock, v8::Local<v8::Object> holder) {
  constexpr int kCalls = 500;  // Fewer than it takes V8 to optimize a loop.
  calls_until_rebuilding_ = kCalls;
  if (std::ranges::none_of(holders_to_rebuild_, [&](const auto& known) { return known == holder; }))
    holders_to_rebuild_.emplace_back(lock.isolate(), holder);
}

// V8 rebuilds a prototype that is in use whenever it loses a property.
void Bindings::RebuildHolders(const IsolateLock& lock) {
  const v8::Local<v8::Private> scaffold = v8::Private::New(lock.isolate());
  for (const v8::Global<v8::Object>& kept : std::exchange(holders_to_rebuild_, {})) {
    const v8::Local<v8::Object> holder = kept.Get(lock.isolate());
    std::ignore = holder->SetPrivate(lock.context(), scaffold, holder);
    std::ignore = holder->DeletePrivate(lock.context(), scaffold);
  }
}

size_t Bindings::KeepFunction(const IsolateLock& lock, v8::Local<v8::Function> function) {
  functions_.emplace_back(lock.isolate(), function);
  return functions_.size() - 1;
}

v8::Local<v8::Function> Bindings::Function(const IsolateLock& lock, size_t index) const {
  return functions_[index].Get(lock.isolate());
}

}  // namespace bridge
