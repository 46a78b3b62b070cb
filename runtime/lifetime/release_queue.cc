#include "runtime/lifetime/release_queue.h"

#include <cassert>

namespace bridge {

void ReleaseQueue::LetGo(const IsolateLock& lock, BridgeRetain retain, bool home_bound) {
  const id object = retain.get();
  const bool hand_over = home_bound && !lock.realm().OnItsThread();
  assert(!pending_.contains(object));
  pending_.emplace(object, Pending{std::move(retain), hand_over});
  needs_flush_ = true;
  if (!hand_over) {
    staying_.push_back(object);
    return;
  }
  ++stats_.queued_releases;
  if (batch_.empty()) lock.realm().Post([this](const IsolateLock& home) { Drain(home); });
  batch_.push_back(object);
}

void ReleaseQueue::LetGoHere(objc::Retained object) {
  if (!object) return;
  temporaries_.push_back(std::move(object));
  needs_flush_ = true;
}

std::optional<ReleaseQueue::Pending> ReleaseQueue::TakeOver(const IsolateLock& /*lock*/,
                                                            id object) {
  const auto found = pending_.find(object);
  if (found == pending_.end()) return std::nullopt;
  Pending pending = std::move(found.value());
  pending_.erase(found);
  return pending;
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
    const id object = staying_.front();
    staying_.pop_front();
    const auto found = pending_.find(object);
    if (found == pending_.end() || found->second.handed_over) continue;
    SchedulePoint("pending-release");
    // The entry is gone before -dealloc runs, which may let go of others or wrap them again.
    TakeOver(lock, object).reset();
  }
  needs_flush_ = flushing_ = false;
  return released;
}

void ReleaseQueue::Drain(const IsolateLock& lock) {
  assert(lock.realm().OnItsThread());
  SchedulePoint("drain");
  for (const id object : std::exchange(batch_, {})) {
    const auto found = pending_.find(object);
    if (found == pending_.end()) continue;
    found.value().handed_over = false;
    staying_.push_back(object);
    needs_flush_ = true;
  }
  Flush(lock);
}

}  // namespace bridge
