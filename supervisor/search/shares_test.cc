#include "supervisor/search/shares.h"

#include <gtest/gtest.h>

#include <vector>

namespace bridgefuzz {
namespace {

struct Alternative {
  double weight = 1;
  size_t finds_per_turn = 0;
  double turn_seconds = 1;  // Each is planned for one.
};

// The part of the time that each one gets.
std::vector<double> Divide(const std::vector<Alternative>& alternatives) {
  Shares shares;
  for (const Alternative& each : alternatives) shares.Add(each.weight);
  std::vector<double> parts(alternatives.size());
  for (double spent = 0; spent < 1;) {
    const size_t index = shares.BeginTurn(1);
    const Alternative& chosen = alternatives[index];
    shares.EndTurn(index, 1, chosen.turn_seconds, chosen.finds_per_turn);
    parts[index] += chosen.turn_seconds / 5'000;
    spent += chosen.turn_seconds / 5'000;
  }
  return parts;
}

TEST(SharesTest, WithoutFindsTimeFollowsTheWeights) {
  EXPECT_NEAR(Divide({{.weight = 3}, {.weight = 1}})[0], 0.75, 0.02);
}

TEST(SharesTest, FindsEarnTimeButLeaveEachItsFloor) {
  const std::vector<double> parts = Divide({{.finds_per_turn = 100}, {}, {}, {}});
  // The floor is 0.125. The others get more, for the prior's one second at the average rate.
  EXPECT_NEAR(parts[0], 0.52, 0.02);
  for (size_t i = 1; i < parts.size(); ++i) EXPECT_NEAR(parts[i], 0.16, 0.01);
}

TEST(SharesTest, ThoseThatHaveNotRunCountAsAverage) {
  Shares shares;
  for (int i = 0; i < 4; ++i) shares.Add(1);
  shares.EndTurn(shares.BeginTurn(10), 10, 10, 1'000);
  for (size_t i = 0; i < 4; ++i) EXPECT_NEAR(shares.ShareOf(i), 0.25, 0.02);
}

TEST(SharesTest, OldFindsFadeWhileOthersRun) {
  Shares shares;
  for (int i = 0; i < 2; ++i) shares.Add(1);
  shares.EndTurn(0, 1, 1, 100);
  for (int turn = 0; turn < 300; ++turn) shares.EndTurn(1, 1, 1, 1);
  EXPECT_NEAR(shares.ShareOf(0), 0.5, 0.02);
}

TEST(SharesTest, ATurnThatOverrunsPaysForIt) {
  EXPECT_NEAR(Divide({{.turn_seconds = 4}, {}})[0], 0.5, 0.05);
}

}  // namespace
}  // namespace bridgefuzz
