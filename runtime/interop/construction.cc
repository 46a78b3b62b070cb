#include "runtime/interop/construction.h"

#include "runtime/interop/bindings.h"
#include "runtime/interop/conversion.h"
#include "runtime/interop/initializers.h"
#include "runtime/interop/memory.h"
#include "runtime/interop/method_call.h"
#include "runtime/interop/native_errors.h"
#include "runtime/interop/subclass.h"
#include "runtime/interop/wrapping.h"

namespace bridge {
namespace {

v8::Local<v8::Object> BlankPlaceholderOf(const IsolateLock& lock, Class cls) {
  return lock.Get<Bindings>().Find(cls)->blank_placeholder.Get(lock.isolate());
}

v8::Local<v8::Object> PlaceholderOf(const IsolateLock& lock, Class cls) {
  const v8::Local<v8::Object> made = BlankPlaceholderOf(lock, cls)->Clone();
  return HostObject::Initialize(made, HostObject::Kind::kPlaceholder, cls).object();
}

v8::MaybeLocal<v8::Value> ConstructFromPointer(const IsolateLock& lock, HostObject pointer) {
  if (AddressOfPointer(pointer) == nullptr) return ThrowTypeError(lock, "The Pointer is null");
  return ObjectToScript(lock, static_cast<id>(AddressOfPointer(pointer)), {}, Primitives::kWrap);
}

v8::MaybeLocal<v8::Value> AllocateAndInitialize(const IsolateLock& lock, Class cls) {
  objc::Retained object;
  const auto make = [&] {
    if (const id allocated = objc::Send<"alloc">(objc::AsObject(cls))) {
      object = objc::Retained::Adopt(objc::Send<"init">(allocated));
    }
  };
  if (!RunNative(lock, make)) {
    lock.Get<Lifetime>().ReleaseSoon(std::move(object));
    return {};
  }
  // `new` cannot give null.
  if (!object) return ThrowError(lock, fmt::format("-[{} init] returned nil", class_getName(cls)));
  const id made = object.get();
  return ObjectToScript(lock, made, std::move(object), Primitives::kWrap);
}

v8::MaybeLocal<v8::Value> ConstructWithArguments(const IsolateLock& lock, Class cls,
                                                 const CallInfo& info) {
  std::optional<Initialization> chosen = ChooseInitializer(lock, cls, info);
  v8::Local<v8::Function> initialize;
  v8::Local<v8::Value> made;
  if (!chosen ||
      !MakeFunction(lock, AsCallback<CallMember>,
                    engine::MakeExternal(lock.isolate(), chosen->member))
           .ToLocal(&initialize) ||
      !initialize
           ->Call(lock.context(), PlaceholderOf(lock, cls),
                  static_cast<int>(chosen->arguments.size()), chosen->arguments.data())
           .ToLocal(&made)) {
    return {};
  }
  if (made->IsObject()) return made;
  return ThrowError(lock,
                    fmt::format("-[{} {}] returned nil", class_getName(cls), chosen->selector));
}

}  // namespace

Class RequireClass(const IsolateLock& lock, v8::Local<v8::Value> constructor) {
  const std::optional<Class> cls = ClassOfConstructor(lock, constructor);
  if (!cls) return Nil;
  if (*cls == Nil) {
    ThrowTypeError(lock, "Expected a native class");
  } else if (objc::InheritsFrom(*cls, objc::ClassNamed<"NSAutoreleasePool">())) {
    ThrowTypeError(lock, "A pool cannot outlive its job, so scripts cannot use one");
    return Nil;
  }
  return *cls;
}

void Construct(const IsolateLock& lock, const CallInfo& info) {
  lock.Get<Lifetime>().FlushReleases(lock);
  v8::Local<v8::Value> constructor = info.NewTarget();
  if (!info.IsConstructCall() &&
      !GetProperty(lock, info.This(), "constructor").ToLocal(&constructor)) {
    return;
  }
  const Class cls = RequireClass(lock, constructor);
  if (cls == Nil) return;
  if (info.Length() == 0) {
    Return(info, AllocateAndInitialize(lock, cls));
  } else if (const auto pointer = HostObject::From(info[0], HostObject::Kind::kPointer);
             pointer && info.Length() == 1) {
    Return(info, ConstructFromPointer(lock, *pointer));
  } else {
    Return(info, ConstructWithArguments(lock, cls, info));
  }
}

void MakePlaceholder(const IsolateLock& lock, const CallInfo& info) {
  if (!CheckArgumentCount(lock, info, 0)) return;
  if (const Class cls = RequireClass(lock, info.This())) {
    info.GetReturnValue().Set(PlaceholderOf(lock, cls));
  }
}

bool InheritFromPlaceholder(const IsolateLock& lock, v8::Local<v8::Object> placeholder, Class cls,
                            v8::Local<v8::Value> made) {
  return engine::HasShapeOf(placeholder, BlankPlaceholderOf(lock, cls)) ||
         !IsWrapper(HostObject::From(made)) ||
         CopyOwnProperties(lock, placeholder, made.As<v8::Object>());
}

}  // namespace bridge
