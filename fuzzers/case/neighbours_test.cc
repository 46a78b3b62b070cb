#include "fuzzers/case/neighbours.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

TEST(Neighbours, LeaveOutAndMoveEachLine) {
  const Case original = Parsed("main new a plain\nmain drop a\nbg1 gc\n");
  const std::vector<Case> neighbours = NeighboursOf(original, CapabilitySet::All(), 60);
  for (const char* close : {"main new a plain\nmain drop a\n", "main new a plain\nbg1 gc\n",
                            "main new a plain\nmain drop a\nmain gc\n"}) {
    EXPECT_EQ(std::ranges::count(neighbours, Parsed(close)), 1) << close;
  }
  EXPECT_EQ(std::ranges::count(neighbours, original), 0);
  EXPECT_EQ(neighbours, NeighboursOf(original, CapabilitySet::All(), 60));
}

TEST(Neighbours, AreValidAndDistinct) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::set<std::string> seen;
    for (const Case& neighbour :
         NeighboursOf(GenerateCase(kEveryArea, seed), CapabilitySet::All(), 30)) {
      ASSERT_TRUE(RoundTrips(neighbour)) << seed;
      ASSERT_TRUE(seen.insert(PrintCase(neighbour)).second) << seed;
    }
    EXPECT_EQ(seen.size(), 30U) << seed;
  }
}

}  // namespace
}  // namespace bridgefuzz
