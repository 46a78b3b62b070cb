#include "fuzzers/scheduling/threads.h"

#include <dispatch/dispatch.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "sanitizers/annotations.h"

namespace bridgefuzz {
namespace {

thread_local std::optional<Place> claimed_place;
const char kThreadKey = 0;

dispatch_queue_t QueueOf(Thread thread) {
  static const auto queues = [] {
    std::array<dispatch_queue_t, 1 + kBackgroundThreadCount> made = {};
    for (uintptr_t i = 1; i < made.size(); ++i) {
      made[i] = dispatch_queue_create(std::string(kThreadNames[i]).c_str(), DISPATCH_QUEUE_SERIAL);
      dispatch_queue_set_specific(made[i], &kThreadKey, reinterpret_cast<void*>(i), nullptr);
    }
    return made;
  }();
  return queues[static_cast<size_t>(thread)];
}

}  // namespace

void Signal::Raise() {
  const std::scoped_lock lock(mutex_);
  raised_ = true;
  changed_.notify_one();
}

void Signal::Wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return raised_; });
  raised_ = false;
}

Place CurrentPlace() {
  if (claimed_place) return *claimed_place;

  const auto index = reinterpret_cast<uintptr_t>(dispatch_get_specific(&kThreadKey));
  return index == 0 ? Place{Thread::kBg1, kStranger} : Place{static_cast<Thread>(index)};
}

void ClaimThread(Place place) { claimed_place = place; }

void StartOn(Thread thread, std::function<void()> work) {
  using Work = std::function<void()>;
  auto* context = new Work(std::move(work));
  sanitizers::HandOver(context);  // Inside libdispatch.
  dispatch_async_f(QueueOf(thread), context, [](void* context) {
    sanitizers::HandedOver(context);
    (*std::unique_ptr<Work>(static_cast<Work*>(context)))();
  });
}

void RunOn(Thread thread, const std::function<void()>& work) {
  if (thread == CurrentPlace().thread) return work();
  Signal done;
  StartOn(thread, [&] {
    work();
    done.Raise();
  });
  done.Wait();
}

}  // namespace bridgefuzz
