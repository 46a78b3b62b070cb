#ifndef FUZZERS_SCHEDULING_WATCHDOG_H_
#define FUZZERS_SCHEDULING_WATCHDOG_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

// The `hang` check. libFuzzer's alarm only interrupts its own thread, and tells nothing of others.
class Watchdog {
 public:
  using Handler = std::function<void(const Failure&, const std::string& stacks)>;

  // `on_hang` runs on the watchdog's thread, once for each line that hangs.
  Watchdog(std::chrono::milliseconds timeout, Handler on_hang);
  ~Watchdog();

  // A line begins. `keyword` must outlive it, and so must the `routine` of a project that it calls.
  void Watch(std::string_view keyword, std::optional<size_t> operation,
             std::string_view routine = {});
  void Rest();
  // The line is known to be stuck, so there is no need to wait.
  void Trip(Failure failure);

 private:
  Failure Stuck() const;
  void Patrol();

  const std::chrono::milliseconds timeout_;
  const Handler on_hang_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool stop_ = false;
  std::optional<Failure> tripped_;
  std::string_view keyword_;  // Empty while resting.
  std::string_view routine_;
  std::optional<size_t> operation_;
  int patrols_ = 0;  // Since the line began.
  std::thread thread_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_SCHEDULING_WATCHDOG_H_
