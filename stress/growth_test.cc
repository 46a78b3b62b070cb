#include "stress/growth.h"

#include <gtest/gtest.h>

#include <vector>

namespace bridgefuzz::stress {
namespace {

bool Grows(uint64_t rounds, uint64_t (*mebibytes_after)(uint64_t round)) {
  std::vector<uint64_t> peaks;
  for (uint64_t round = 0; round < rounds; ++round) peaks.push_back(mebibytes_after(round) << 20U);
  return KeepsGrowing(peaks);
}

TEST(GrowthTest, TellsALeakFromWarmingUp) {
  EXPECT_TRUE(Grows(100, [](uint64_t round) { return 200 + round; }));
  EXPECT_FALSE(
      Grows(100, [](uint64_t round) { return 200 + (10 * std::min<uint64_t>(round, 60)); }));
  EXPECT_FALSE(Grows(100, [](uint64_t round) { return 200 + (round / 10); }));
  EXPECT_FALSE(Grows(8, [](uint64_t round) { return 200 + (100 * round); }));
}

}  // namespace
}  // namespace bridgefuzz::stress
