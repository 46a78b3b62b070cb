#include "supervisor/search/parents.h"

#include <algorithm>

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

constexpr Feature kFirstEdge = {1, 7};
constexpr Feature kSecondEdge = {1, 8};

class ParentsTest : public testing::Test {
 protected:
  void Add(const Case& input, Feature feature) {
    parents_.Add(input, Mode::kRootedAll, {&feature, 1});
  }
  // Out of a hundred.
  ptrdiff_t Draws(const Case& input, const char* target = "core") {
    return std::ranges::count(parents_.Draw(*FindTarget(target), Mode::kRootedAll, 100, random_),
                              PrintCase(input));
  }

  Parents parents_;
  Random random_{1};
};

TEST_F(ParentsTest, ACaseServesEveryTargetThatHasItsAreas) {
  const Case race = Parsed("main new a plain\ntogether\nmain drop a\nbg1 gc\nend");
  Add(race, kFirstEdge);
  for (const char* name : {"threads", "races", "runtimes", "runtime-races", "cold"})
    EXPECT_EQ(Draws(race, name), 100) << name;
  EXPECT_EQ(Draws(race, "core"), 0);
}

TEST_F(ParentsTest, TheCheapestCaseStandsForAFeature) {
  const Case cheap = Parsed("main new a plain");
  Add(Parsed("main new a plain\nmain gc"), kFirstEdge);
  Add(cheap, kFirstEdge);
  Add(Parsed("main new a plain\nmain drop a"), kFirstEdge);
  EXPECT_EQ(Draws(cheap), 100);
}

TEST_F(ParentsTest, ARareFeatureGetsMostDrawsUntilItHasHadItsTurn) {
  const Case rare = Parsed("main create a");
  Add(Parsed("main new a plain"), kSecondEdge);
  for (int i = 0; i < 40; ++i) parents_.CountRun({{kSecondEdge}});
  Add(rare, kFirstEdge);
  EXPECT_GT(Draws(rare), 95);
  for (int i = 0; i < 5; ++i) Draws(rare);
  EXPECT_LT(Draws(rare), 70);
}

}  // namespace
}  // namespace bridgefuzz
