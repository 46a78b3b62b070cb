#include "stress/growth.h"

#include <gtest/gtest.h>

#include <vector>

namespace bridgefuzz::stress {
namespace {

bool Grows(int64_t rounds, int64_t (*bytes_after)(int64_t round)) {
  std::vector<int64_t> samples;
  for (int64_t round = 0; round < rounds; ++round) samples.push_back(bytes_after(round));
  return KeepsGrowing(samples, 8);
}

TEST(GrowthTest, TellsALeakFromWarmingUpAndFromNoise) {
  EXPECT_TRUE(Grows(100, [](int64_t round) { return round; }));
  EXPECT_TRUE(Grows(100, [](int64_t round) { return round + (500 * (round % 2)); }));
  EXPECT_FALSE(Grows(100, [](int64_t round) { return 10 * std::min<int64_t>(round, 50); }));
  EXPECT_FALSE(Grows(100, [](int64_t round) { return round % 2 == 0 ? 0 : 10 * round; }));
  EXPECT_FALSE(Grows(100, [](int64_t round) { return round / 10; }));
  EXPECT_FALSE(Grows(8, [](int64_t round) { return 100 * round; }));
}

}  // namespace
}  // namespace bridgefuzz::stress
