#include "runtime/lifetime/canary.h"

#include "runtime/threading/values.h"

namespace bridge {
namespace {

constexpr std::string_view kKeyAddress = "bridge:key-address";

v8::Local<v8::Object> MakeBareObject(const IsolateLock& lock) {
  return v8::Object::New(lock.isolate(), v8::Null(lock.isolate()), nullptr, nullptr, 0);
}

// Whether `wrapper[name] = value` will write an own data property. It does not if it meets an
// accessor or a read-only property first. A Proxy decides for itself, and defines what it lets by.
bool AssignmentWritesOwnProperty(const IsolateLock& lock, v8::Local<v8::Object> wrapper,
                                 v8::Local<v8::Name> name) {
  for (v8::Local<v8::Value> link = wrapper; link->IsObject();
       link = engine::GetPrototype(link.As<v8::Object>())) {
    if (link->IsProxy()) return false;
    const auto holder = link.As<v8::Object>();
    if (!holder->HasRealNamedProperty(lock.context(), name).FromMaybe(false)) continue;
    const std::optional<OwnProperty> property = FindOwnProperty(lock, holder, name);
    return property && property->writable;
  }
  return true;
}

}  // namespace

Canary::Canary(Lifetime& lifetime, LifetimeScope scope)
    : stats_(lifetime.stats()), scope_(scope), states_(stats_) {}

Canary& Canary::Of(const IsolateLock& lock) {
  return static_cast<Canary&>(lock.Get<Lifetime>().strategy());
}

bool Canary::Covers(Class cls) const {
  return ScopeIncludes(scope_, cls) && objc::CanWatchInstances(cls);
}

void Canary::PrepareTemplate(v8::Local<v8::ObjectTemplate> wrappers) const {
  // V8 also refuses to freeze or seal an object with interceptors, which no state could repeat.
  wrappers->SetHandler(v8::NamedPropertyHandlerConfiguration(nullptr, OnSet, nullptr, OnDelete,
                                                             nullptr, OnDefine, nullptr));
}

void Canary::Adopt(const IsolateLock& lock, Wrapper& wrapper) {
  const CanaryStates::State* state =
      wrapper.in_scope ? states_.Find(lock, wrapper.object) : nullptr;
  if (state != nullptr && !state->properties.IsEmpty()) {
    restoring_ = true;
    std::ignore = CopyOwnProperties(lock, state->properties.Get(lock.isolate()),
                                    wrapper.handle.Get(lock.isolate()));
    restoring_ = false;
  }
  if (!wrapper.is_lent()) Lifetime::MakePhantom(wrapper);
}

void Canary::BeforeCollection(const IsolateLock& lock, Collection /*kind*/) {
  states_.EndDeadStates(lock);
}

size_t Canary::CountStates(const IsolateLock& lock) {
  states_.EndDeadStates(lock);
  return states_.size();
}

id Canary::ObjectInScope(v8::Local<v8::Value> value) const {
  if (restoring_ || value->IsProxy()) return nil;
  const std::optional<HostObject> host = HostObject::From(value, HostObject::Kind::kWrapper);
  return host && host->pointer<Wrapper>()->in_scope ? host->pointer<Wrapper>()->object : nil;
}

v8::Local<v8::Object> Canary::PropertiesToWrite(const IsolateLock& lock, id object) {
  ++stats_.canary_intercepted_writes;
  CanaryStates::State& state = states_.FindOrMake(lock, object);
  if (state.properties.IsEmpty()) state.properties.Reset(lock.isolate(), MakeBareObject(lock));
  return state.properties.Get(lock.isolate());
}

engine::Intercepted Canary::OnSet(v8::Local<v8::Name> name, v8::Local<v8::Value> value,
                                  const engine::WriteInfo& info) {
  const IsolateLock& lock = IsolateLock::Current(info.GetIsolate());
  Canary& self = Of(lock);
  const id object = self.ObjectInScope(engine::HolderOf(info));
  if (object != nil && AssignmentWritesOwnProperty(lock, engine::HolderOf(info), name)) {
    std::ignore = self.PropertiesToWrite(lock, object)->Set(lock.context(), name, value);
  }
  return engine::PassOn();
}

// The state has the same properties as the wrapper, so it refuses just what the wrapper will.
engine::Intercepted Canary::OnDefine(v8::Local<v8::Name> name,
                                     const v8::PropertyDescriptor& descriptor,
                                     const engine::WriteInfo& info) {
  const IsolateLock& lock = IsolateLock::Current(info.GetIsolate());
  Canary& self = Of(lock);
  if (const id object = self.ObjectInScope(engine::HolderOf(info))) {
    // V8 takes the descriptor as mutable only to complete its own copy of it.
    std::ignore =
        self.PropertiesToWrite(lock, object)
            ->DefineProperty(lock.context(), name, const_cast<v8::PropertyDescriptor&>(descriptor));
  }
  return engine::PassOn();
}

engine::Intercepted Canary::OnDelete(v8::Local<v8::Name> name,
                                     const v8::PropertyCallbackInfo<v8::Boolean>& info) {
  const IsolateLock& lock = IsolateLock::Current(info.GetIsolate());
  Canary& self = Of(lock);
  const id object = self.ObjectInScope(engine::HolderOf(info));
  if (object != nil &&
      engine::HolderOf(info)->HasRealNamedProperty(lock.context(), name).FromMaybe(false)) {
    std::ignore = self.PropertiesToWrite(lock, object)->Delete(lock.context(), name);
  }
  return engine::PassOn();
}

v8::Local<v8::Object> Canary::KeyOf(const IsolateLock& lock, v8::Local<v8::Value> value,
                                    IfMissing if_missing) {
  const id object = ObjectInScope(value);
  if (object == nil) return {};
  if (if_missing == IfMissing::kLeave) {
    const CanaryStates::State* state = states_.Find(lock, object);
    return state == nullptr ? v8::Local<v8::Object>() : state->key.Get(lock.isolate());
  }
  CanaryStates::State& state = states_.FindOrMake(lock, object);
  if (state.key.IsEmpty()) {
    const v8::Local<v8::Object> key = MakeBareObject(lock);
    SetHidden(lock, key, kKeyAddress, engine::MakeExternal(lock.isolate(), object));
    std::ignore = key->SetIntegrityLevel(lock.context(), v8::IntegrityLevel::kFrozen);
    state.key.Reset(lock.isolate(), key);
  }
  return state.key.Get(lock.isolate());
}

objc::Retained Canary::ObjectOf(const IsolateLock& lock, v8::Local<v8::Object> key) {
  const v8::Local<v8::Value> address = Hidden(lock, key, kKeyAddress);
  if (!address->IsExternal()) return {};
  const id object = engine::ReadExternal<objc_object>(address);
  const CanaryStates::State* state = states_.Find(lock, object);
  if (state == nullptr || state->key != key) return {};
  // An object that refuses weak references can still be reached while it has a wrapper.
  const Wrapper* wrapper = lock.Get<Lifetime>().Find(object);
  if (wrapper != nullptr && !wrapper->is_lent()) return objc::Retained::Retain(object);
  return state->object.Load();
}

std::unique_ptr<Strategy> MakeCanaryStrategy(Lifetime& lifetime, LifetimeScope scope) {
  return std::make_unique<Canary>(lifetime, scope);
}

}  // namespace bridge
