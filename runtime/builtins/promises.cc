// What promises.js needs in order to settle a promise on the runtime's thread.

#include "runtime/builtins/builtins.h"

namespace bridge {
namespace {

void IsOnItsThread(const IsolateLock& lock, const CallInfo& info) {
  info.GetReturnValue().Set(lock.realm().OnItsThread());
}

void PostSettlement(const IsolateLock& lock, const CallInfo& /*info*/) {
  lock.realm().Post([](const IsolateLock& home) { CallHook(home, "settleNext", {}); });
}

// (prototype, constructor). `await` and `then` take V8's short way only while no script has written
// a promise's `constructor`. The long way takes two more microtasks, which would change the order
// of existing scripts. A lazy property does not count as such a write.
void SetConstructor(const IsolateLock& lock, const CallInfo& info) {
  std::ignore = info[0].As<v8::Object>()->SetLazyDataProperty(
      lock.context(), Text(lock, "constructor"),
      [](v8::Local<v8::Name> /*name*/, const v8::PropertyCallbackInfo<v8::Value>& read) {
        read.GetReturnValue().Set(read.Data());
      },
      info[1], v8::DontEnum);
}

}  // namespace

void InstallPromises(const IsolateLock& lock, v8::Local<v8::Object> binding) {
  DefineFunction(lock, binding, "isOnItsThread", AsCallback<IsOnItsThread>);
  DefineFunction(lock, binding, "postSettlement", AsCallback<PostSettlement>);
  DefineFunction(lock, binding, "setPromiseConstructor", AsCallback<SetConstructor>);
}

}  // namespace bridge
