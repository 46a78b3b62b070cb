#ifndef RUNTIME_LIFETIME_REFERENCES_H_
#define RUNTIME_LIFETIME_REFERENCES_H_

#include <memory>
#include <vector>

#include "runtime/threading/census.h"
#include "runtime/threading/mailbox.h"
#include "runtime/threading/realm.h"

namespace bridge {

// The JavaScript values that blocks and adapters hold. Guarded by the Locker.
//
// The handles stay here, where teardown can drop them, and native code holds a StrongReference to
// one. Letting go of that only posts the slot, which is emptied as the next collection starts.
class References final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kReferences;

  Occupancy Count(const IsolateLock& lock) const;

  // What SetHolder() named for `slot`, if that still exists and still refers to `value`.
  std::shared_ptr<void> HolderOf(const IsolateLock& lock, size_t slot,
                                 v8::Local<v8::Value> value) const;

  void BeforeCollection(const IsolateLock& /*lock*/, Collection /*kind*/) override { Sweep(); }

 private:
  friend class StrongReference;

  struct Slot {
    v8::Global<v8::Value> value;
    std::weak_ptr<void> holder;
  };

  void Sweep();

  std::vector<Slot> slots_;
  std::vector<size_t> free_slots_;
  const std::shared_ptr<Mailbox<size_t>> abandoned_ = std::make_shared<Mailbox<size_t>>();
};

// Keeps a value alive until this or its runtime goes. Any thread may destroy it, at any time, and
// never waits for the Locker to do so.
class StrongReference {
 public:
  StrongReference(const IsolateLock& lock, v8::Local<v8::Value> value);
  StrongReference(const StrongReference&) = delete;
  StrongReference& operator=(const StrongReference&) = delete;
  ~StrongReference() { abandoned_->Post(slot_); }

  const std::weak_ptr<Realm>& realm() const { return realm_; }
  bool BelongsTo(const IsolateLock& lock) const;

  // `lock` is for the runtime that it belongs to.
  v8::Local<v8::Value> Get(const IsolateLock& lock) const;

  // Lets the runtime find what owns this reference, by the slot that it returns.
  size_t SetHolder(const IsolateLock& lock, std::weak_ptr<void> holder) const;

 private:
  const std::weak_ptr<Realm> realm_;
  const std::shared_ptr<Mailbox<size_t>> abandoned_;
  size_t slot_;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_REFERENCES_H_
