#ifndef RUNTIME_LIFETIME_STATE_LOSS_H_
#define RUNTIME_LIFETIME_STATE_LOSS_H_

#include <memory>
#include <unordered_set>
#include <vector>

#include "runtime/lifetime/stats.h"
#include "runtime/lifetime/wrapper.h"
#include "runtime/objc/weak_reference.h"
#include "runtime/threading/realm.h"

namespace bridge {

// Warns of objects that outlive a wrapper with JavaScript properties. Guarded by the Locker.
//
//   collected --Inspect(): it had properties and another owner--> candidate
//             --a turn later, still alive--> confirmed
class StateLoss {
 public:
  explicit StateLoss(LifetimeStats& stats) : stats_(stats) {}

  // From a finalizer, where listing properties could start a collection.
  void NoteCollected(id object, v8::Global<v8::Object> wrapper);

  // Before any release that the collection recorded, which is what keeps the objects alive.
  void Inspect(const IsolateLock& lock);

 private:
  struct Collected {
    id object;
    v8::Global<v8::Object> wrapper;
  };

  void Confirm(const IsolateLock& lock);

  LifetimeStats& stats_;
  std::vector<Collected> collected_;
  std::vector<std::unique_ptr<objc::WeakReference>> candidates_;
  std::unordered_set<Class> logged_;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_STATE_LOSS_H_
