#include "runtime/interop/wrapping.h"

#include "runtime/interop/bindings.h"

namespace bridge {

v8::MaybeLocal<v8::Object> Wrap(const IsolateLock& lock, id object, objc::Retained owned) {
  Lifetime& lifetime = lock.Get<Lifetime>();
  if (Wrapper* wrapper = lifetime.Find(object)) {
    lifetime.Cross(lock, *wrapper);
    return wrapper->handle.Get(lock.isolate());
  }
  // A collection may run in here, but no script and no release, so nothing wraps the object first.
  Bindings& bindings = lock.Get<Bindings>();
  v8::MaybeLocal<v8::Object> made;
  if (objc::IsBlock(object)) {
    made = bindings.MakeHostObject(lock, HostObject::Kind::kWrapper, nullptr);
  } else if (const ClassBinding* binding = bindings.Of(lock, object_getClass(object))) {
    made = binding->blank_wrapper.Get(lock.isolate())->Clone();
  }
  v8::Local<v8::Object> fresh;
  if (made.ToLocal(&fresh)) lifetime.Adopt(lock, object, fresh, owned);
  return made;
}

std::optional<HostObject> ResolveHost(v8::Local<v8::Value> value) {
  const std::optional<HostObject> host = HostObject::From(value);
  if (host && host->kind() == HostObject::Kind::kSuperAlias) return HostObject::From(host->value());
  return host;
}

std::optional<id> Unwrap(const IsolateLock& lock, HostObject wrapper, ReleasedUse use) {
  if (wrapper.kind() == HostObject::Kind::kReleased) {
    return UseReleased(lock, wrapper, use) ? std::optional<id>(nil) : std::nullopt;
  }
  Wrapper& usable = *wrapper.pointer<Wrapper>();
  lock.Get<Lifetime>().Cross(lock, usable);
  return usable.object;
}

id UnwrapReceiver(const IsolateLock& lock, v8::Local<v8::Value> value, Class cls) {
  const std::optional<HostObject> host = ResolveHost(value);
  if (IsWrapper(host)) {
    const id object = Unwrap(lock, *host, ReleasedUse::kReceiver).value_or(nil);
    if (object == nil || objc::InheritsFrom(object_getClass(object), cls)) return object;
  }
  ThrowTypeError(lock, fmt::format("Expected an instance of {}", class_getName(cls)));
  return nil;
}

std::string DescribeReleased(HostObject released) {
  return fmt::format("[released {}]", class_getName(released.pointer<objc_class>()));
}

}  // namespace bridge
