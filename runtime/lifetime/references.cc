#include "runtime/lifetime/references.h"

#include <cassert>

namespace bridge {

Occupancy References::Count(const IsolateLock& /*lock*/) const {
  const size_t unswept = abandoned_->PeekAll().size();
  return {.live = slots_.size() - free_slots_.size() - unswept, .unswept = unswept};
}

std::shared_ptr<void> References::HolderOf(const IsolateLock& /*lock*/, size_t slot,
                                           v8::Local<v8::Value> value) const {
  return slots_[slot].value == value ? slots_[slot].holder.lock() : nullptr;
}

void References::Sweep() {
  for (const size_t slot : abandoned_->TakeAll()) {
    slots_[slot] = {};
    free_slots_.push_back(slot);
  }
}

StrongReference::StrongReference(const IsolateLock& lock, v8::Local<v8::Value> value)
    : realm_(lock.realm().weak_from_this()), abandoned_(lock.Get<References>().abandoned_) {
  References& references = lock.Get<References>();
  references.Sweep();
  if (references.free_slots_.empty()) {
    slot_ = references.slots_.size();
    references.slots_.emplace_back();
  } else {
    slot_ = references.free_slots_.back();
    references.free_slots_.pop_back();
  }
  references.slots_[slot_].value.Reset(lock.isolate(), value);
}

bool StrongReference::BelongsTo(const IsolateLock& lock) const {
  return abandoned_ == lock.Get<References>().abandoned_;
}

v8::Local<v8::Value> StrongReference::Get(const IsolateLock& lock) const {
  assert(BelongsTo(lock));
  return lock.Get<References>().slots_[slot_].value.Get(lock.isolate());
}

size_t StrongReference::SetHolder(const IsolateLock& lock, std::weak_ptr<void> holder) const {
  lock.Get<References>().slots_[slot_].holder = std::move(holder);
  return slot_;
}

}  // namespace bridge
