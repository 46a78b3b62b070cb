#include "fuzzers/scheduling/scheduler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "sanitizers/annotations.h"

namespace bridgefuzz {

void Scheduler::Open(std::span<const Thread> threads, Schedule schedule,
                     DeadlockHandler on_deadlock) {
  const sanitizers::Unseen unseen;
  const Guard guard(mutex_);
  members_.clear();
  for (const Thread thread : threads) members_.push_back({thread});
  holdings_.clear();
  schedule_ = std::move(schedule);
  on_deadlock_ = std::move(on_deadlock);
  joined_ = next_slice_ = 0;
  int32_t edition = 0;
  for (const Slice& slice : schedule_) {
    if (slice.points > 0) edition = std::max(edition, slice.edition);
  }
  is_of_first_edition_.store(edition == kFirstEdition, std::memory_order_relaxed);
  open_.store(true, std::memory_order_relaxed);
}

void Scheduler::Join(Thread thread) {
  const sanitizers::Unseen unseen;
  Guard guard(mutex_);
  Member& self = *std::ranges::find(members_, thread, &Member::thread);
  self.id = std::this_thread::get_id();
  if (++joined_ == members_.size()) PassOn(nullptr);
  changed_.wait(guard, [&] { return running_ == &self; });
}

void Scheduler::Leave() {
  const sanitizers::Unseen unseen;
  const Guard guard(mutex_);
  Member* self = Self();
  self->id = {};
  PassOn(self);
}

Interleaving Scheduler::Close() {
  const sanitizers::Unseen unseen;
  const Guard guard(mutex_);
  open_.store(false, std::memory_order_relaxed);
  is_of_first_edition_.store(false, std::memory_order_relaxed);
  return std::exchange(time_slices_, {});
}

void Scheduler::Reach(std::string_view point) {
  if (!open_.load(std::memory_order_relaxed)) return;
  const sanitizers::Unseen unseen;
  Guard guard(mutex_);
  Member* self = Self();
  if (self == nullptr) return;
  time_slices_.back().passages.push_back({std::string(point), OtherThatCanRun(self) != nullptr});
  if (EditionOf(point) > rest_.edition || rest_.points == 0) return;
  if (--rest_.points == 0) Yield(guard, *self, TimeSlice::End::kPreempted);
}

void Scheduler::WillLock(Lock lock) {
  if (!open_.load(std::memory_order_relaxed)) return;
  const sanitizers::Unseen unseen;
  Guard guard(mutex_);
  if (Member* self = Self()) {
    self->wanted = lock;
    if (!CanRun(*self)) Yield(guard, *self, TimeSlice::End::kBlocked);
    self->wanted.reset();
  }
  holdings_.push_back({lock, std::this_thread::get_id()});
}

void Scheduler::DidUnlock(Lock lock) {
  if (!open_.load(std::memory_order_relaxed)) return;
  const sanitizers::Unseen unseen;
  const Guard guard(mutex_);
  const auto held = std::ranges::find(holdings_, Holding{lock, std::this_thread::get_id()});
  if (held != holdings_.end()) holdings_.erase(held);
}

int32_t Scheduler::EditionOf(std::string_view point) const {
  const auto found = std::ranges::find(points_, point, &SchedulePointSpec::name);
  if (found != points_.end()) return found->edition;
  fmt::println(stderr, "the schedule point '{}' is not in fuzzers/case/schedule_points.h", point);
  std::abort();
}

Scheduler::Member* Scheduler::Self() {
  const auto self = std::ranges::find(members_, std::this_thread::get_id(), &Member::id);
  return self == members_.end() ? nullptr : &*self;
}

// A thread that takes no part runs freely, so a lock of its own will soon be free.
const Scheduler::Member* Scheduler::Blocker(const Member& member) const {
  for (const Holding& holding : holdings_) {
    if (holding.lock != member.wanted || holding.holder == member.id) continue;
    const auto holder = std::ranges::find(members_, holding.holder, &Member::id);
    if (holder != members_.end()) return &*holder;
  }
  return nullptr;
}

bool Scheduler::CanRun(const Member& member) const {
  return member.id != std::thread::id() && Blocker(member) == nullptr;
}

Scheduler::Member* Scheduler::OtherThatCanRun(const Member* member) {
  const auto found = std::ranges::find_if(
      members_, [&](const Member& other) { return &other != member && CanRun(other); });
  return found == members_.end() ? nullptr : &*found;
}

void Scheduler::PassOn(Member* from) {
  running_ = nullptr;
  while (running_ == nullptr && next_slice_ < schedule_.size()) {
    const Slice& slice = schedule_[next_slice_++];
    const auto member = std::ranges::find(members_, slice.thread, &Member::thread);
    if (member != members_.end() && CanRun(*member)) running_ = &*member;
    rest_ = slice;
  }
  if (running_ == nullptr) {
    rest_ = {};
    running_ = OtherThatCanRun(from);
    if (running_ == nullptr && from != nullptr && CanRun(*from)) running_ = from;
  }
  if (running_ != nullptr) {
    time_slices_.push_back({running_->thread});
    changed_.notify_all();
  } else if (std::ranges::any_of(members_, [](const Member& member) { return !!member.wanted; })) {
    on_deadlock_(DescribeDeadlock());
  }
}

void Scheduler::Yield(Guard& guard, Member& self, TimeSlice::End why) {
  time_slices_.back().end = why;
  PassOn(&self);
  changed_.wait(guard, [&] { return running_ == &self; });
}

Failure Scheduler::DescribeDeadlock() const {
  // Every thread that is left waits for another, so following them long enough ends in the cycle.
  const Member* first =
      &*std::ranges::find_if(members_, [](const Member& member) { return !!member.wanted; });
  for (size_t i = 0; i < members_.size(); ++i) first = Blocker(*first);
  std::vector<std::string> waits;
  std::vector<std::string_view> locks;
  for (const Member* member = first; waits.empty() || member != first; member = Blocker(*member)) {
    waits.push_back(fmt::format("{} waits for the {} that {} holds", ThreadName(member->thread),
                                member->wanted->name, ThreadName(Blocker(*member)->thread)));
    locks.push_back(member->wanted->name);
  }
  std::ranges::sort(locks);
  return {.check = Check::kHang,
          .title = fmt::format("deadlock: {}", fmt::join(waits, "; ")),
          .signature = fmt::format("deadlock / {}", fmt::join(locks, ", ")),
          .expected = {}};
}

}  // namespace bridgefuzz
