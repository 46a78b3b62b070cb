#ifndef BASE_TIMEOUT_H_
#define BASE_TIMEOUT_H_

#include <algorithm>
#include <chrono>

namespace bridgefuzz {

// How long to wait before calling something stuck. It counts only time in which this process ran:
// what stops it, such as Ctrl-Z or a suspended machine, has stopped the other side too.
//
// A pause shows as a long gap between two calls of Expired(), so a waiter must call that about once
// in each kPollInterval.
class Timeout {
 public:
  static constexpr std::chrono::milliseconds kPollInterval{100};

  explicit Timeout(double seconds) : limit_(seconds) {}

  bool Expired() {
    const Clock::time_point now = Clock::now();
    waited_ += std::min<Seconds>(now - checked_at_, 2 * kPollInterval);
    checked_at_ = now;
    return waited_ >= limit_;
  }

  double seconds_waited() const { return waited_.count(); }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  const Seconds limit_;
  Seconds waited_{0};
  Clock::time_point checked_at_ = Clock::now();
};

}  // namespace bridgefuzz

#endif  // BASE_TIMEOUT_H_
