#ifndef RUNTIME_THREADING_CENSUS_H_
#define RUNTIME_THREADING_CENSUS_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace bridge {

enum class Population : uint8_t { kRuntimes, kRetains, kBlocks, kAdapters, kStates, kThreadCaches };

// Entries of a table whose owners may die on any thread. A dead owner's is unswept until the table
// next tidies itself.
struct Occupancy {
  size_t live = 0;
  size_t unswept = 0;
};

// How many of a kind the process has. Relaxed, so that counting hides no race from TSan.
template <Population kKind>
class Counted {
 public:
  Counted() { Add(); }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { Remove(); }

  static void Add() { live_.fetch_add(1, std::memory_order_relaxed); }
  static void Remove() { live_.fetch_sub(1, std::memory_order_relaxed); }
  static size_t Live() { return live_.load(std::memory_order_relaxed); }

 private:
  static inline std::atomic<size_t> live_ = 0;
};

}  // namespace bridge

#endif  // RUNTIME_THREADING_CENSUS_H_
