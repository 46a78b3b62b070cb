#ifndef STRESS_GROWTH_H_
#define STRESS_GROWTH_H_

#include <algorithm>
#include <cstdint>
#include <span>

namespace bridgefuzz::stress {

// Given the bytes in use after each round. Heaps and tables fill early on and then stay put, while
// a leak takes about as much again, and more than `noise`, in each quarter of the run.
inline bool KeepsGrowing(std::span<const int64_t> samples, int64_t noise) {
  constexpr size_t kFewestRounds = 16;
  if (samples.size() < kFewestRounds) return false;
  const size_t length = samples.size() / 4;
  const auto low = [&](size_t quarter) {
    return std::ranges::min(samples.subspan(quarter * length, length));
  };
  const int64_t least = std::min({low(1) - low(0), low(2) - low(1), low(3) - low(2)});
  return least > noise && least > (low(3) - low(1)) / 4;
}

}  // namespace bridgefuzz::stress

#endif  // STRESS_GROWTH_H_
