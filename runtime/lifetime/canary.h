#ifndef RUNTIME_LIFETIME_CANARY_H_
#define RUNTIME_LIFETIME_CANARY_H_

#include "runtime/lifetime/canary_states.h"
#include "runtime/lifetime/lifetime.h"

namespace bridge {

// Canary mode: a wrapper is always weak, and what scripts attach to one in scope is kept in a state
// that lasts as long as the object. Interceptors repeat each write on the state and let it go on to
// the wrapper, so reads cost nothing; a later wrapper starts as a copy of the state.
class Canary final : public Strategy {
 public:
  Canary(Lifetime& lifetime, LifetimeScope scope);

  // The runtime is in canary mode.
  static Canary& Of(const IsolateLock& lock);

  // The key that stands for the object of `value` in weak collections. Empty if `value` is not a
  // usable wrapper in scope, or if the object has no key and none is to be made.
  enum class IfMissing : uint8_t { kMake, kLeave };
  v8::Local<v8::Object> KeyOf(const IsolateLock& lock, v8::Local<v8::Value> value,
                              IfMissing if_missing);

  // Nothing once the object has begun to deallocate.
  objc::Retained ObjectOf(const IsolateLock& lock, v8::Local<v8::Object> key);

  bool Covers(Class cls) const override;
  void PrepareTemplate(v8::Local<v8::ObjectTemplate> wrappers) const override;
  void Adopt(const IsolateLock& lock, Wrapper& wrapper) override;
  void BeforeCollection(const IsolateLock& lock, Collection kind) override;
  size_t CountStates(const IsolateLock& lock) override;

 private:
  static engine::Intercepted OnSet(v8::Local<v8::Name> name, v8::Local<v8::Value> value,
                                   const engine::WriteInfo& info);
  static engine::Intercepted OnDefine(v8::Local<v8::Name> name,
                                      const v8::PropertyDescriptor& descriptor,
                                      const engine::WriteInfo& info);
  static engine::Intercepted OnDelete(v8::Local<v8::Name> name,
                                      const v8::PropertyCallbackInfo<v8::Boolean>& info);

  // The object behind `value`, if it is a usable wrapper in scope whose writes count. Else nil.
  id ObjectInScope(v8::Local<v8::Value> value) const;
  v8::Local<v8::Object> PropertiesToWrite(const IsolateLock& lock, id object);

  LifetimeStats& stats_;
  const LifetimeScope scope_;
  CanaryStates states_;
  bool restoring_ = false;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_CANARY_H_
