#include "supervisor/search/features.h"

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

constexpr Feature kTransition = {Feature::kModelSpace, 7};
constexpr Feature kEdge = {1, 7};

Candidate CandidateFor(Feature feature, std::string_view lines) {
  return {Parsed(lines), "14", {{feature}}};
}

TEST(FeatureSetTest, EachSpaceIsCoveredApart) {
  FeatureSet features;
  EXPECT_EQ(features.Cover({{kTransition}}), 1U);
  EXPECT_FALSE(features.Covers({{kTransition, kEdge}}));
  EXPECT_EQ(features.Wanted({{kTransition, kEdge}}).features, std::vector{kEdge});
  EXPECT_EQ(features.Cover({{kTransition, kEdge}}), 1U);
  EXPECT_TRUE(features.Covers({{kTransition, kEdge}}));
  EXPECT_EQ(features.CountCovered(kEdge.space), 1U);
}

TEST(FeatureSetTest, AFeatureWaitsWithItsShortestCandidate) {
  FeatureSet features;
  EXPECT_TRUE(features.Offer(CandidateFor(kEdge, "main gc\nmain gc")));
  EXPECT_FALSE(features.Offer(CandidateFor(kEdge, "main turn")));
  EXPECT_FALSE(features.Offer(CandidateFor(kEdge, "main gc\nmain gc\nmain gc")));
  EXPECT_EQ(features.TakeGoal().value().candidate->input, Parsed("main turn"));
  EXPECT_FALSE(features.TakeGoal());
}

TEST(FeatureSetTest, AFeatureThatIsCoveredMeanwhileIsNoGoal) {
  FeatureSet features;
  features.Offer(CandidateFor(kTransition, "main gc"));
  features.Offer(CandidateFor(kEdge, "main gc"));
  features.Cover({{kEdge}});
  EXPECT_EQ(features.CountWaiting(), 1U);
  EXPECT_EQ(features.TakeGoal().value().feature, kTransition);
}

TEST(FeatureSetTest, AFeatureThatNeverComesBackIsGivenUp) {
  FeatureSet features;
  size_t chances = 0;
  for (; chances < 10 && !features.Wanted({{kEdge}}).features.empty(); ++chances) {
    EXPECT_TRUE(features.Offer(CandidateFor(kEdge, "main gc")));
    features.DidNotComeBack(features.TakeGoal().value().feature);
  }
  EXPECT_EQ(chances, 3U);
  EXPECT_FALSE(features.Covers({{kEdge}}));
}

}  // namespace
}  // namespace bridgefuzz
