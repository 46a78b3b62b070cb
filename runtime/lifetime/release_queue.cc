#include "runtime/lifetime/release_queue.h"

#include <cassert>

namespace bridge {

using Stage = Wrapper::Stage;

void ReleaseQueue::LetGo(const IsolateLock& lock, Wrapper& retired) {
  assert(retired.is_usable());
  const bool hand_over = retired.home_bound && !lock.realm().OnItsThread();
  retired.stage = hand_over ? Stage::kHandedOver : Stage::kStaying;
  ++size_;
  needs_flush_ = true;
  if (!hand_over) {
    staying_.push_back(retired.object);
    return;
  }
  ++stats_.queued_releases;
  if (batch_.empty()) lock.realm().Post([this](const IsolateLock& home) { Drain(home); });
  batch_.push_back(retired.object);
}

void ReleaseQueue::LetGoHere(objc::Retained object) {
  temporaries_.push_back(std::move(object));
  needs_flush_ = true;
}

bool ReleaseQueue::TakeOver(const IsolateLock& /*lock*/, Wrapper& pending) {
  --size_;
  return std::exchange(pending.stage, Stage::kUsable) == Stage::kHandedOver;
}

bool ReleaseQueue::FlushNow(const IsolateLock& lock) {
  flushing_ = true;
  bool released = false;
  for (before_release_(lock); !staying_.empty() || !temporaries_.empty(); before_release_(lock)) {
    released = true;
    if (!temporaries_.empty()) {
      const objc::Retained temporary = std::move(temporaries_.back());
      temporaries_.pop_back();
      continue;
    }
    Wrapper* pending = table_.Find(staying_.front());
    staying_.pop_front();
    if (pending == nullptr || pending->is_usable()) continue;
    // On the runtime's thread such an entry comes from Drain(). Elsewhere it is out of date.
    if (pending->stage == Stage::kHandedOver && !lock.realm().OnItsThread()) continue;
    SchedulePoint("pending-release");
    --size_;
    // The entry is gone before -dealloc runs, which may let go of others or wrap them again.
    table_.Remove(*pending);
  }
  needs_flush_ = flushing_ = false;
  return released;
}

void ReleaseQueue::Drain(const IsolateLock& lock) {
  assert(lock.realm().OnItsThread());
  SchedulePoint("drain");
  if (!batch_.empty()) needs_flush_ = true;
  if (staying_.empty()) staying_.swap(batch_);
  staying_.insert(staying_.end(), batch_.begin(), batch_.end());
  batch_.clear();
  Flush(lock);
}

}  // namespace bridge
