#include "runtime/interop/method_call.h"

#include <algorithm>

#include "runtime/interop/bindings.h"
#include "runtime/interop/construction.h"
#include "runtime/interop/native_call.h"
#include "runtime/interop/registers.h"
#include "runtime/interop/subclass.h"
#include "runtime/interop/wrapping.h"

namespace bridge {
namespace {

using Family = NativeMethod::Family;

// An object or a class, or else a class of which an instance is to be allocated for the call.
struct Receiver {
  id object = nil;
  Class to_allocate = Nil;
};

std::optional<Receiver> ResolveReceiver(const IsolateLock& lock, v8::Local<v8::Value> value,
                                        Class owner) {
  if (class_isMetaClass(owner) != 0) {
    const Class cls = RequireClass(lock, value);
    if (cls == Nil) return std::nullopt;
    // GCC's runtime cannot give the superclass of a metaclass that clang compiled.
    for (Class above = cls; above != Nil; above = class_getSuperclass(above)) {
      if (object_getClass(objc::AsObject(above)) == owner) return Receiver{objc::AsObject(cls)};
    }
    return ThrowTypeError(lock, fmt::format("Expected a subclass of {}", class_getName(owner)));
  }
  const std::optional<HostObject> host = ResolveHost(value);
  if (host && host->kind() == HostObject::Kind::kPlaceholder &&
      objc::InheritsFrom(host->pointer<objc_class>(), owner)) {
    return Receiver{.to_allocate = host->pointer<objc_class>()};
  }
  const id object = UnwrapReceiver(lock, value, owner);
  return object == nil ? std::nullopt : std::optional(Receiver{.object = object});
}

const NativeMethod* ChooseOverload(const Member& member, size_t argument_count) {
  for (const NativeMethod& method : member.methods) {
    if (method.argument_count == argument_count) return &method;
  }
  for (const NativeMethod& method : member.methods) {
    if (method.ends_in_error && method.argument_count == argument_count + 1) return &method;
  }
  return &member.methods.front();  // Which will complain of the count.
}

// A script reaches its own override through the prototype chain. If it calls an inherited native
// method that it has overridden, it means the superclass's.
IMP ImplementationFor(const IsolateLock& lock, id receiver, const NativeMethod& method) {
  Class start = Nil;
  for (Class cls = object_getClass(receiver); cls != method.owner && objc::IsExtended(cls);
       cls = class_getSuperclass(cls)) {
    const ClassBinding* binding = lock.Get<Bindings>().Find(cls);
    if (binding != nullptr && std::ranges::any_of(binding->overridden, [&](SEL overridden) {
          return sel_isEqual(overridden, method.selector) != 0;
        })) {
      start = class_getSuperclass(cls);
    }
  }
  if (start != Nil) return class_getMethodImplementation(start, method.selector);
  return objc::Dispatcher(method.signature->result().size > 2 * sizeof(void*));
}

bool IsSetter(const NativeMethod& method) {
  return method.argument_count > 0 && method.signature->result().kind == Type::Kind::kVoid &&
         std::string_view(sel_getName(method.selector)).starts_with("set");
}

// Throws if the message would take the bridge's own retain, or comes at the wrong time of life.
bool MaySend(const IsolateLock& lock, const NativeMethod& method, const Receiver& receiver) {
  const auto may_release = [object = receiver.object] {
    return object != nil && !objc::IsDeallocating(object) && HasNativeOwner(object);
  };
  if (method.family == Family::kDealloc) {
    ThrowTypeError(lock, "Only an object's last release may send it dealloc");
  } else if (method.family == Family::kRelease && !may_release()) {
    ThrowTypeError(lock, "The only retain is the bridge's: use __releaseNativeCounterpart");
  } else if (receiver.object == nil && (method.family == Family::kPerform || IsSetter(method))) {
    ThrowTypeError(lock, "The result of alloc() must be initialized first");
  } else if (method.family == Family::kInit && method.argument_count > 0 &&
             receiver.object != nil && !objc::IsExtended(object_getClass(receiver.object))) {
    // Foundation sizes some objects as it allocates them. Only an override can be handed one early.
    ThrowTypeError(lock, "The object has been initialized already");
  } else {
    return true;
  }
  return false;
}

// -performSelector: passes objects and returns one, whatever the method it performs expects.
struct Performed {
  bool takes_objects = true;
  bool returns_object = false;
  bool returns_retained = false;
};

Performed InspectPerformed(id receiver, SEL selector, size_t objects) {
  const Class cls = object_getClass(receiver);
  Method found = selector == nullptr ? nullptr : class_getInstanceMethod(cls, selector);
  if (found == nullptr) return {};  // Foundation raises or forwards.
  const NativeMethod method =
      NativeMethod::Describe(objc::IsClass(receiver) ? reinterpret_cast<Class>(receiver) : cls, cls,
                             {selector, method_getTypeEncoding(found)}, Surface::kMethods);
  if (method.signature == nullptr || method.argument_count > objects ||
      method.signature->result().kind == Type::Kind::kStruct || method.family == Family::kInit ||
      method.family == Family::kRelease || method.family == Family::kDealloc ||
      !method.consumed.empty()) {
    return {.takes_objects = false};
  }
  const auto is_object = [](const Type& type) {
    return type.kind == Type::Kind::kObject || type.kind == Type::Kind::kClass;
  };
  return {std::ranges::all_of(method.signature->parameters().subspan(2), is_object),
          is_object(method.signature->result()), method.returns_retained};
}

v8::MaybeLocal<v8::Value> Send(const IsolateLock& lock, const NativeMethod& method,
                               Receiver receiver, const CallInfo& info) {
  NativeCall call(lock, *method.signature);
  call.Use(receiver.object);
  if (!call.SetArguments(info, 2, method.ends_in_error)) return {};
  for (size_t i = 0; method.requires_blocks && i < method.signature->parameters().size(); ++i) {
    if (method.signature->parameters()[i].kind == Type::Kind::kBlock &&
        Load<id>(call.Slot(i)) == nil) {
      return ThrowTypeError(lock, fmt::format("{} needs a function", sel_getName(method.selector)));
    }
  }

  Performed performed = {.returns_object = true, .returns_retained = method.returns_retained};
  if (method.family == Family::kPerform) {
    performed =
        InspectPerformed(receiver.object, Load<SEL>(call.Slot(2)), method.argument_count - 1);
    if (!performed.takes_objects) {
      return ThrowTypeError(lock, "That method cannot be performed: call it directly");
    }
  }
  objc::Retained allocated;
  const auto invoke = [&] {
    if (receiver.to_allocate != Nil) {
      allocated = objc::Retained::Adopt(objc::Send<"alloc">(objc::AsObject(receiver.to_allocate)));
      receiver.object = allocated.get();
    }
    if (receiver.object == nil) return;
    const IMP implementation = ImplementationFor(lock, receiver.object, method);
    if (method.family == Family::kInit) {
      // It consumes its receiver, so a wrapper's object needs one more retain for it.
      std::ignore = allocated ? allocated.Leak() : objc::Retained::Retain(receiver.object).Leak();
    }
    for (const size_t parameter : method.consumed)
      std::ignore = objc::Retained::Retain(Load<id>(call.Slot(parameter))).Leak();
    call.SetLeading(0, receiver.object);
    call.SetLeading(1, method.selector);
    call.Invoke(reinterpret_cast<void*>(implementation));
    if (!performed.returns_object) call.DiscardResult();
    if (performed.returns_retained) call.OwnResult();
  };
  const bool returned = RunNative(lock, invoke);
  lock.Get<Lifetime>().ReleaseSoon(std::move(allocated));
  if (!returned) return {};
  const bool constructs = method.family == Family::kInit || method.family == Family::kNew;
  v8::Local<v8::Value> result;
  if (!call.Finish(constructs || method.wraps_result ? Primitives::kWrap : Primitives::kConvert)
           .ToLocal(&result)) {
    return {};
  }
  if (method.family == Family::kInit && receiver.to_allocate != Nil &&
      !InheritFromPlaceholder(lock, info.This(), receiver.to_allocate, result)) {
    return {};
  }
  return result;
}

// Kept apart, so that plain calls do not pay for its large frame.
[[gnu::noinline]] void SendInGeneral(const IsolateLock& lock, const NativeMethod& method,
                                     const CallInfo& info) {
  const std::optional<Receiver> receiver = ResolveReceiver(lock, info.This(), method.owner);
  if (!receiver) return;
  if (method.signature == nullptr) {
    ThrowTypeError(lock, fmt::format("{} is variadic, or has a type that cannot be bridged",
                                     sel_getName(method.selector)));
    return;
  }
  // An override of -dealloc may call the superclass's, which follows it in any case.
  if (method.family == Family::kDealloc && receiver->object != nil &&
      objc::IsDeallocating(receiver->object)) {
    return;
  }
  if (MaySend(lock, method, *receiver)) Return(info, Send(lock, method, *receiver, info));
}

[[gnu::always_inline]] inline Wrapper* UsableWrapper(v8::Local<v8::Object> object) {
  const std::optional<HostObject> host = HostObject::Exactly(object);
  return host && host->kind() == HostObject::Kind::kWrapper ? host->pointer<Wrapper>() : nullptr;
}

// Takes the arguments if each is a usable wrapper, null, a number or a boolean, as its parameter
// asks. Those can neither throw nor run a script, so after any other the call can still start over.
bool TakePlainArguments(const IsolateLock& lock, const Signature& signature, const CallInfo& info,
                        Lifetime::InUse& in_use, Registers& registers) {
  for (int i = 0; i < info.Length(); ++i) {
    const Type& type = signature.parameters()[i + 2];
    const v8::Local<v8::Value> value = info[i];
    uint64_t word = 0;
    if (type.kind == Type::Kind::kObject) {
      if (Wrapper* wrapper = value->IsObject() ? UsableWrapper(value.As<v8::Object>()) : nullptr) {
        lock.Get<Lifetime>().Cross(lock, *wrapper);
        in_use.Add(wrapper->object);
        Store(&word, wrapper->object);
      } else if (!value->IsNullOrUndefined()) {
        return false;
      }
    } else if (type.kind == Type::Kind::kFloat && type.size == sizeof(double) &&
               value->IsNumber()) {
      Store(&word, value.As<v8::Number>()->Value());
    } else if ((value->IsNumber() || value->IsBoolean()) &&
               ToNative(lock, type, value, &word, ReleasedUse::kArgument)) {
      word = LoadInteger(type, &word);
    } else {
      return false;
    }
    registers.Add(type, word);
  }
  return true;
}

// Small integers need no handle.
[[gnu::always_inline]] inline void ReturnWord(const IsolateLock& lock, const CallInfo& info,
                                              const Type& type, uint64_t word) {
  const bool is_integer = type.kind == Type::Kind::kSigned || type.kind == Type::Kind::kUnsigned;
  if (is_integer && LoadInteger(type, &word) <= INT32_MAX) {
    info.GetReturnValue().Set(static_cast<int32_t>(LoadInteger(type, &word)));
  } else if (type.kind == Type::Kind::kFloat && type.size == sizeof(double)) {
    info.GetReturnValue().Set(Load<double>(&word));
  } else if (type.kind != Type::Kind::kVoid) {
    Return(info, ToScript(lock, type, &word));
  }
}

// The rest of SendPlainly(), for a call that needs more than two registers.
[[gnu::noinline]] bool SendInRegisters(const IsolateLock& lock, const NativeMethod& method,
                                       id receiver, Class cls, Lifetime::InUse& in_use,
                                       const CallInfo& info) {
  Registers registers(receiver, method.selector);
  if (!TakePlainArguments(lock, *method.signature, info, in_use, registers)) return false;
  const Type& type = method.signature->result();
  uint64_t result = 0;
  const auto invoke = [&, receiver, cls] {
    const IMP implementation =
        cls == method.owner ? objc::Dispatcher() : ImplementationFor(lock, receiver, method);
    void* const function = reinterpret_cast<void*>(implementation);
    result = registers.HasFloats(type) ? CallWithFloats(function, registers, type)
                                       : CallWithWords(function, registers);
  };
  if (RunNative(lock, invoke)) ReturnWord(lock, info, type, result);
  return true;
}

// Most calls are of a plain method on a usable wrapper, and need no frame and no conversion of
// arguments. Says whether this was one.
bool SendPlainly(const IsolateLock& lock, const NativeMethod& method, const CallInfo& info) {
  if (!method.is_plain || static_cast<size_t>(info.Length()) != method.argument_count) return false;
  Wrapper* wrapper = UsableWrapper(info.This());
  if (wrapper == nullptr) return false;
  const id receiver = wrapper->object;
  const Class cls = object_getClass(receiver);
  if (!objc::InheritsFrom(cls, method.owner)) return false;

  Lifetime& lifetime = lock.Get<Lifetime>();
  lifetime.Cross(lock, *wrapper);
  Lifetime::InUse in_use(lifetime);
  in_use.Add(receiver);
  const Type& type = method.signature->result();
  if (method.argument_count > 0 || type.kind == Type::Kind::kFloat) {
    return SendInRegisters(lock, method, receiver, cls, in_use, info);
  }
  uint64_t result = 0;
  const auto invoke = [&, receiver, cls] {
    const IMP implementation =
        cls == method.owner ? objc::Dispatcher() : ImplementationFor(lock, receiver, method);
    result = objc::Call<uint64_t>(implementation, receiver, method.selector);
  };
  if (RunNative(lock, invoke)) ReturnWord(lock, info, type, result);
  return true;
}

}  // namespace

void CallMember(const IsolateLock& lock, const CallInfo& info) {
  lock.Get<Lifetime>().FlushReleases(lock);
  lock.Get<Bindings>().CountCall(lock);
  const NativeMethod& method =
      *ChooseOverload(*engine::ReadExternal<const Member>(info.Data()), info.Length());
  if (!SendPlainly(lock, method, info)) SendInGeneral(lock, method, info);
}

void DescribeReceiver(const IsolateLock& lock, const CallInfo& info) {
  lock.Get<Lifetime>().FlushReleases(lock);
  const std::optional<HostObject> host = ResolveHost(info.This());
  if (!IsWrapper(host)) {
    Return(info, info.This()->ObjectProtoToString(lock.context()));
    return;
  }
  const std::optional<id> object = Unwrap(lock, *host, ReleasedUse::kDescription);
  if (!object) return;
  if (*object == nil) {
    info.GetReturnValue().Set(Text(lock, DescribeReleased(*host)));
    return;
  }
  Lifetime::InUse in_use(lock.Get<Lifetime>());
  in_use.Add(*object);
  id description = nil;
  if (RunNative(lock, [&] { description = objc::Send<"description">(*object); })) {
    Return(info, ObjectToScript(lock, description));
  }
}

}  // namespace bridge
