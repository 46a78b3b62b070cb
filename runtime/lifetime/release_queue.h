#ifndef RUNTIME_LIFETIME_RELEASE_QUEUE_H_
#define RUNTIME_LIFETIME_RELEASE_QUEUE_H_

#include <deque>
#include <functional>
#include <vector>

#include "runtime/lifetime/stats.h"
#include "runtime/lifetime/wrapper_table.h"
#include "runtime/threading/realm.h"

namespace bridge {

// Retains that a runtime has let go of and not yet released. Guarded by the isolate's Locker alone.
//
// An entry is the record of a retired wrapper. It is either handed over, and waits for a task on
// the runtime's thread, or stays on the thread that let go, which releases it before it gives up
// the Locker. It owns its retain until then, unless TakeOver() makes it usable again.
class ReleaseQueue {
 public:
  // `before_release` runs ahead of each release, when all that is pending is still alive.
  ReleaseQueue(WrapperTable& table, LifetimeStats& stats, Realm::Body before_release)
      : table_(table), stats_(stats), before_release_(std::move(before_release)) {}

  // Only records the release, so a weak callback may call it.
  void LetGo(const IsolateLock& lock, Wrapper& retired);
  // For a temporary ownership, which no wrapper can take over.
  void LetGoHere(objc::Retained object);

  // Says whether the release had been handed over.
  bool TakeOver(const IsolateLock& lock, Wrapper& pending);

  // Makes the releases that stay on this thread, and says whether there were any. It does not nest:
  // what a -dealloc adds is left to the loop that is already running.
  bool Flush(const IsolateLock& lock) { return needs_flush_ && !flushing_ && FlushNow(lock); }

  // Makes those that were handed over too. On the runtime's thread.
  void Drain(const IsolateLock& lock);

  size_t size() const { return size_; }

 private:
  bool FlushNow(const IsolateLock& lock);

  WrapperTable& table_;
  LifetimeStats& stats_;
  const Realm::Body before_release_;
  size_t size_ = 0;

  // The order of release. A take-over leaves its address here, so each is looked up again.
  std::deque<id> staying_;
  std::deque<id> batch_;  // Not empty exactly while a drain is posted.
  std::vector<objc::Retained> temporaries_;

  bool needs_flush_ = false;
  bool flushing_ = false;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_RELEASE_QUEUE_H_
