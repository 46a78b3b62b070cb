#ifndef RUNTIME_THREADING_THREAD_CLEANUP_H_
#define RUNTIME_THREADING_THREAD_CLEANUP_H_

#include <string_view>
#include <utility>
#include <vector>

#include "runtime/threading/census.h"

namespace bridge {

// The clears of all per-thread caches. The code that ends a thread drains it and knows none of
// them. Clears register during static initialization, so the list never changes while threads run.
class ThreadCleanup {
 public:
  using Clear = void (*)();

  static void Register(std::string_view name, Clear clear);
  static std::vector<std::string_view> RegisteredNames();

  // Has the calling thread drained as it exits, whoever started it.
  static void DrainAtExit();

  // Runs every clear for the calling thread. A cache may be filled again afterwards.
  static void Drain();
};

// One `Cache` for each thread that asks. Define it at namespace scope, once for each type.
template <typename Cache>
class PerThread {
 public:
  explicit PerThread(std::string_view name) noexcept { ThreadCleanup::Register(name, Clear); }

  Cache& Get() const {
    if (entry_ == nullptr) {
      entry_ = new Entry();
      ThreadCleanup::DrainAtExit();
    }
    return entry_->cache;
  }

 private:
  struct Entry {
    Cache cache;
    Counted<Population::kThreadCaches> counted;
  };

  static void Clear() { delete std::exchange(entry_, nullptr); }

  static inline thread_local Entry* entry_ = nullptr;
};

}  // namespace bridge

#endif  // RUNTIME_THREADING_THREAD_CLEANUP_H_
