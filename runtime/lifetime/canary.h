#ifndef RUNTIME_LIFETIME_CANARY_H_
#define RUNTIME_LIFETIME_CANARY_H_

#include "runtime/lifetime/canary_states.h"
#include "runtime/lifetime/lifetime.h"

namespace bridge {

// Canary mode: a wrapper is always weak, and what scripts attach to one in scope is kept in a state
// that lasts as long as the object. A later wrapper starts as a copy of the state.
//
// Writes go to the wrapper as usual, so reads cost nothing. An interceptor only notes the name, and
// the property is copied once the write has landed; until then the note keeps the wrapper alive.
// What V8 tells an interceptor is not enough to repeat a write: it inverts the attributes of a
// class field, and announces some definitions with no more than a query.
class Canary final : public Strategy {
 public:
  Canary(Lifetime& lifetime, LifetimeScope scope);

  // The runtime is in canary mode.
  static Canary& Of(const IsolateLock& lock);

  // The key that stands for the object of `value` in weak collections, made if need be. Empty if
  // `value` is not a usable wrapper in scope.
  v8::Local<v8::Object> KeyOf(const IsolateLock& lock, v8::Local<v8::Value> value);
  // A usable wrapper carries its object's key under this name, so that scripts of the bridge can
  // find it without a native call.
  v8::Local<v8::Private> KeyName(const IsolateLock& lock);
  // Nothing once the object has begun to deallocate.
  objc::Retained ObjectOf(const IsolateLock& lock, v8::Local<v8::Object> key);

  bool Covers(Class cls) const override;
  void PrepareTemplate(v8::Local<v8::ObjectTemplate> wrappers) const override;
  void Adopt(const IsolateLock& lock, Wrapper& wrapper) override;
  void Retire(const IsolateLock& lock, v8::Local<v8::Object> host) override;
  void BeforeCollection(const IsolateLock& lock, Collection kind) override;
  void CatchUp(const IsolateLock& lock) override;
  Occupancy CountStates(const IsolateLock& lock) const override;

 private:
  enum class Access : uint8_t { kQuery, kWrite };
  struct Note {
    v8::Global<v8::Object> wrapper;
    v8::Global<v8::Name> name;
    Access access;
  };

  template <typename T>
  static engine::Intercepted TakeNote(v8::Local<v8::Name> name, Access access,
                                      const v8::PropertyCallbackInfo<T>& info);
  void CopyToState(const IsolateLock& lock, const Note& note);

  // The object behind `value`, if it is a usable wrapper in scope. Else nil.
  static id ObjectInScope(v8::Local<v8::Value> value);

  LifetimeStats& stats_;
  const LifetimeScope scope_;
  CanaryStates states_;
  v8::Global<v8::Private> key_name_;
  std::optional<Note> note_;
  bool copying_ = false;  // The accesses are this class's own.
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_CANARY_H_
