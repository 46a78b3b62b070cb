#include "runtime/interop/overrides.h"

#include <deque>
#include <mutex>
#include <vector>

#include "runtime/interop/bindings.h"
#include "runtime/interop/conversion.h"
#include "runtime/interop/script_call.h"
#include "runtime/interop/wrapping.h"

namespace bridge {
namespace {

struct Target {
  std::weak_ptr<Realm> realm;
  size_t function;
  const Signature* signature;
  NativeMethod::Family family;
  bool returns_retained;
  std::vector<size_t> consumed;
};

void Invoke(ffi_cif* /*interface*/, void* result, void** arguments, void* context) {
  // Other threads learn of the class through the Objective-C runtime, out of TSan's sight.
  sanitizers::HandedOver(context);
  const Target& target = *static_cast<const Target*>(context);
  const id self = Load<id>(arguments[0]);
  if (target.family == NativeMethod::Family::kDealloc) objc::NoteDeallocating(self);
  // An initializer consumes its receiver, whether or not it gets to run.
  const objc::Retained consumed =
      objc::Retained::Adopt(target.family == NativeMethod::Family::kInit ? self : nil);
  std::vector<objc::Retained> consumed_arguments;
  for (const size_t parameter : target.consumed)
    consumed_arguments.push_back(objc::Retained::Adopt(Load<id>(arguments[parameter])));
  const ScriptCall call(*target.signature, result, arguments);
  Realm::Enter(target.realm, [&](const IsolateLock& lock) {
    v8::Local<v8::Object> receiver;
    if (!Wrap(lock, self).ToLocal(&receiver)) return;
    call.Run(lock, lock.Get<Bindings>().Function(lock, target.function), receiver, 2,
             target.returns_retained);
  });
  if (target.family == NativeMethod::Family::kDealloc) {
    const SEL selector = objc::Selector<"dealloc">();
    objc::Call<void>(
        class_getMethodImplementation(objc::NativeBase(object_getClass(self)), selector), self,
        selector);
  }
}

// A class cannot be unregistered, so neither can what its methods refer to be freed.
Target* KeepForGood(Target target) {
  struct Targets {
    std::mutex mutex;
    std::deque<Target> all;
  };
  static auto* const targets = new Targets();
  const std::lock_guard lock(targets->mutex);
  return &targets->all.emplace_back(std::move(target));
}

}  // namespace

objc::MethodDefinition DefineOverride(const IsolateLock& lock, const Override& override) {
  const NativeMethod& method = override.method;
  Target* target = KeepForGood({
      .realm = lock.realm().weak_from_this(),
      .function = lock.Get<Bindings>().KeepFunction(lock, override.function),
      .signature = method.signature,
      .family = method.family,
      .returns_retained = method.returns_retained,
      .consumed = method.consumed,
  });
  sanitizers::HandOver(target);
  return {method.selector, reinterpret_cast<IMP>(method.signature->MakeClosure(Invoke, target)),
          method.reflected_types};
}

}  // namespace bridge
