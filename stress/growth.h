#ifndef STRESS_GROWTH_H_
#define STRESS_GROWTH_H_

#include <algorithm>
#include <cstdint>
#include <span>

namespace bridgefuzz::stress {

// Given the peak memory after each round. Heaps, tables and quarantines fill early on and then stay
// put, while a leak takes about as much again in each quarter of the run.
inline bool KeepsGrowing(std::span<const uint64_t> peaks) {
  constexpr size_t kFewestRounds = 16;
  constexpr uint64_t kNoise = uint64_t{8} << 20U;
  if (peaks.size() < kFewestRounds) return false;
  const auto after = [&](size_t quarters) { return peaks[(peaks.size() * quarters / 4) - 1]; };
  const uint64_t least = std::min({after(2) - after(1), after(3) - after(2), after(4) - after(3)});
  return least > kNoise && least > (after(4) - after(1)) / 6;
}

}  // namespace bridgefuzz::stress

#endif  // STRESS_GROWTH_H_
