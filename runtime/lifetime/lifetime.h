#ifndef RUNTIME_LIFETIME_LIFETIME_H_
#define RUNTIME_LIFETIME_LIFETIME_H_

#include <map>
#include <memory>
#include <vector>

#include "runtime/lifetime/host_object.h"
#include "runtime/lifetime/release_queue.h"
#include "runtime/lifetime/stats.h"
#include "runtime/lifetime/strategy.h"
#include "runtime/lifetime/wrapper.h"

namespace bridge {

// One runtime's wrappers, by the address of their objects. Guarded by the Locker.
//
// An object that has reached JavaScript has one record, which holds the runtime's one retain on it.
// Retiring a wrapper, for any reason, ends its JavaScript side at once and leaves the record to the
// release queue.
class Lifetime final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kLifetime;

  explicit Lifetime(const WrapperLifetime& config);

  // The usable wrapper of `object`, if any. This does not count as a crossing.
  Wrapper* Find(id object) const;
  // Those of pending releases too.
  const WrapperTable& records() const { return table_; }

  // Makes `fresh`, a host object that no script has seen, the wrapper of `object`, which has none.
  // If the caller has an ownership to give up, the wrapper may take it out of `owned`.
  Wrapper& Adopt(const IsolateLock& lock, id object, v8::Local<v8::Object> fresh,
                 objc::Retained& owned);

  void Cross(const IsolateLock& lock, Wrapper& wrapper) {
    if (wrapper.reports_crossing) strategy_->Cross(lock, wrapper);
  }

  // Ends `wrapper`, and gives its handle to a caller that wants it. It releases nothing, and for a
  // collected wrapper it allocates nothing on V8's heap, so a weak callback may call it.
  v8::Global<v8::Object> Retire(const IsolateLock& lock, Wrapper& wrapper, ReleaseReason reason);

  // Lets a collection take the wrapper without asking.
  static void MakePhantom(Wrapper& wrapper);

  void ReleaseExplicitly(const IsolateLock& lock, Wrapper& wrapper);

  void FlushReleases(const IsolateLock& lock) { releases_.Flush(lock); }

  // Releases at the next flush. A -dealloc may run a script, which must not start while the caller
  // has an exception pending.
  void ReleaseSoon(objc::Retained&& object) {
    if (object) releases_.LetGoHere(std::move(object));
  }

  // The objects that one native call works on. A callback may release their wrappers explicitly;
  // the objects then last until the call is over.
  class InUse {
   public:
    explicit InUse(Lifetime& lifetime) : lifetime_(lifetime), first_(lifetime.in_use_.size()) {}
    InUse(const InUse&) = delete;
    InUse& operator=(const InUse&) = delete;
    ~InUse() {
      if (!lifetime_.kept_.empty()) lifetime_.LetGoOfKept(first_);
      std::vector<id>& objects = lifetime_.in_use_;
      objects.erase(objects.begin() + static_cast<ptrdiff_t>(first_), objects.end());
    }

    void Add(id object) { lifetime_.in_use_.push_back(object); }

   private:
    Lifetime& lifetime_;
    size_t first_;
  };

  Strategy& strategy() const { return *strategy_; }
  LifetimeStats& stats() { return stats_; }
  size_t pending_releases() const { return releases_.size(); }

  void BeforeCollection(const IsolateLock& lock, Collection kind) override;
  void EndEntry(const IsolateLock& lock) override;
  bool EndJob(const IsolateLock& lock) override;
  void TearDown(const IsolateLock& lock) override;

 private:
  struct Loan {
    const IsolateLock* entry;  // The loan ends with it.
    Wrapper* wrapper;
  };
  void LetGoOfKept(size_t first_use);

  LifetimeStats stats_;
  WrapperTable table_;
  ReleaseQueue releases_;
  std::vector<Loan> loans_;
  std::vector<id> in_use_;
  std::map<size_t, objc::Retained> kept_;  // By index in `in_use_`.
  std::unique_ptr<Strategy> strategy_;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_LIFETIME_H_
