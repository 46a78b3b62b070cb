#include "fuzzers/scheduling/watchdog.h"

#include <fmt/format.h>

#include <utility>

#include "fuzzers/scheduling/stacks.h"

namespace bridgefuzz {
namespace {

// Counting patrols, not time, means that a process stopped by a debugger or a shell has not hung.
constexpr int kPatrolsPerTimeout = 8;

}  // namespace

Watchdog::Watchdog(std::chrono::milliseconds timeout, Handler on_hang)
    : timeout_(timeout), on_hang_(std::move(on_hang)), thread_([this] { Patrol(); }) {}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock lock(mutex_);
    stop_ = true;
  }
  woken_.notify_one();
  thread_.join();
}

void Watchdog::Watch(std::string_view keyword, std::optional<size_t> operation,
                     std::string_view routine) {
  const std::scoped_lock lock(mutex_);
  keyword_ = keyword;
  routine_ = routine;
  operation_ = operation;
  patrols_ = 0;
}

void Watchdog::Rest() { Watch({}, std::nullopt); }

void Watchdog::Trip(Failure failure) {
  const std::scoped_lock lock(mutex_);
  tripped_ = std::move(failure);
  woken_.notify_one();
}

Failure Watchdog::Stuck() const {
  const std::string_view subject = routine_.empty() ? keyword_ : routine_;
  return {.check = Check::kHang,
          .title = fmt::format("`{}` made no progress for {} ms", subject, timeout_.count()),
          .signature = fmt::format("no progress / {}", subject),
          .expected = {},
          .former_signature = routine_.empty() ? "" : fmt::format("no progress / {}", keyword_)};
}

void Watchdog::Patrol() {
  std::unique_lock lock(mutex_);
  while (true) {
    woken_.wait_for(lock, timeout_ / kPatrolsPerTimeout, [this] { return stop_ || tripped_; });
    if (stop_) return;
    if (!tripped_ && (keyword_.empty() || ++patrols_ != kPatrolsPerTimeout + 1)) continue;
    Failure failure = std::exchange(tripped_, std::nullopt).value_or(Stuck());
    failure.operation = operation_;
    lock.unlock();
    on_hang_(failure, CaptureOtherStacks());
    lock.lock();
  }
}

}  // namespace bridgefuzz
