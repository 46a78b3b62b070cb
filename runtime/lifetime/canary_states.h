#ifndef RUNTIME_LIFETIME_CANARY_STATES_H_
#define RUNTIME_LIFETIME_CANARY_STATES_H_

#include <memory>

#include "runtime/lifetime/stats.h"
#include "runtime/objc/stripes.h"
#include "runtime/objc/weak_reference.h"
#include "runtime/threading/census.h"
#include "runtime/threading/mailbox.h"
#include "runtime/threading/realm.h"

namespace bridge {

// What canary mode keeps for objects beyond their wrappers. Guarded by the Locker.
//
// A state holds its JavaScript values strongly and its object not at all. It ends at teardown, or
// when the object deallocates: that may happen on any thread, so the death is posted, and acted on
// before the next lookup or collection.
class CanaryStates {
 public:
  struct State {
    State(id owner, std::function<void()> on_death)
        : object(owner), watch(owner, std::move(on_death)) {}

    Counted<Population::kStates> counted;
    objc::WeakReference object;
    objc::DeathWatch watch;
    v8::Global<v8::Object> properties;  // Empty until the first write.
    v8::Global<v8::Object> key;         // Empty until a weak collection first takes the object.
  };

  explicit CanaryStates(LifetimeStats& stats) : stats_(stats) {}

  // The result is good until JavaScript runs or allocates, unless the caller has a wrapper.
  State* Find(const IsolateLock& lock, id object);
  State& FindOrMake(const IsolateLock& lock, id object);

  // For a caller that has only the address. If another thread is deallocating the object, this
  // gives nothing, but leaves the state for the wrapper that its -dealloc may yet lend.
  const State* Peek(const IsolateLock& lock, id address);

  void EndDeadStates(const IsolateLock& lock);
  // The unswept ones are those that EndDeadStates() would end now.
  Occupancy Count(const IsolateLock& lock) const;

 private:
  State* FindLiving(id object);

  LifetimeStats& stats_;
  Mailbox<id> deaths_;  // Outlives the states, whose watches post to it.
  objc::ObjectMap<std::unique_ptr<State>> states_;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_CANARY_STATES_H_
