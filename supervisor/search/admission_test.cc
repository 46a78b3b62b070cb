#include "supervisor/search/admission.h"

#include <algorithm>
#include <set>

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

Feature FeatureOf(Opcode opcode) { return {1, static_cast<uint32_t>(opcode)}; }

// A signal with one feature for each kind of operation.
Reached KindsOf(const Case& input) {
  std::set<Feature> features;
  for (const Operation& line : input.operations) features.insert(FeatureOf(line.opcode));
  return {{features.begin(), features.end()}};
}

class AdmissionTest : public testing::Test {
 protected:
  std::optional<Case> AdmitFor(Opcode goal, const Measure& measure) {
    features.Offer({candidate, "14", {{FeatureOf(goal)}}});
    return Admit(features.TakeGoal().value(), features, measure, Clock::time_point::max());
  }
  bool Covers(Opcode opcode) const { return features.Covers({{FeatureOf(opcode)}}); }

  const Case candidate =
      Parsed("option gc-stress\nmain new a plain\nmain new b plain\nmain retain b\nmain gc");
  FeatureSet features;
};

TEST_F(AdmissionTest, KeepsOnlyWhatTheGoalNeedsAndCoversOnlyThat) {
  const Case admitted = AdmitFor(Opcode::kRetain, KindsOf).value();
  EXPECT_EQ(PrintCase(admitted), PrintCase(Parsed("main new a plain\nmain retain a")));
  EXPECT_TRUE(Covers(Opcode::kRetain) && Covers(Opcode::kNew));
  EXPECT_FALSE(Covers(Opcode::kGc));
}

TEST_F(AdmissionTest, KeepsAnOptionThatTheGoalNeeds) {
  const Measure only_stressed = [](const Case& input) {
    return input.options.empty() ? Reached{} : KindsOf(input);
  };
  EXPECT_EQ(PrintCase(AdmitFor(Opcode::kGc, only_stressed).value()),
            PrintCase(Parsed("option gc-stress\nmain gc")));
}

TEST_F(AdmissionTest, TurnsAwayAGoalThatDoesNotComeBackEveryTime) {
  for (const int comebacks : {0, 1}) {
    int runs = 0;
    EXPECT_FALSE(AdmitFor(Opcode::kGc, [&](const Case& input) {
      return ++runs <= comebacks ? KindsOf(input) : Reached{};
    }));
    EXPECT_FALSE(Covers(Opcode::kGc));
    EXPECT_EQ(features.CountWaiting(), 0U);
  }
}

}  // namespace
}  // namespace bridgefuzz
