#include "fuzzers/case/case_pack.h"

#include <algorithm>
#include <utility>

#include "fuzzers/case/costs.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

std::vector<Case> Members(const CaseSpace& space, uint64_t seed) {
  std::vector<Case> members;
  for (uint64_t i = 0; i < 24; ++i) members.push_back(GenerateCase(space, 24 * seed + i));
  return members;
}

PackedCase Packed(const std::vector<Case>& members, size_t budget = CasePack::kUnlimited) {
  CasePack pack(budget);
  for (const Case& member : members) pack.Add(member);
  return std::move(pack).Finish();
}

std::string WithOneBackgroundThread(Case input) {
  for (Operation& line : input.operations) {
    if (line.thread != Thread::kMain && input.schedules.empty()) line.thread = Thread::kBg1;
  }
  return PrintCase(input);
}

TEST(CasePackTest, MembersShareTheBarriersThatTheyHaveInCommon) {
  const PackedCase packed =
      Packed({Parsed("main new a plain\nmain drop a\nbg1 gc\nmain turn"),
              Parsed("bg1 create a\nmain wrap a\nbg1 gc\nmain drop a\nmain turn\nmain gc")});
  EXPECT_EQ(packed.whole,
            Parsed("main new a plain\nmain drop a\nbg1 create b\nmain wrap b\nbg1 gc\n"
                   "main drop b\nmain turn\nmain gc"));
}

TEST(CasePackTest, BackgroundThreadsAreRenumberedAndStayDistinct) {
  const PackedCase packed = Packed({Parsed("bg1 create a\nbg3 gc\nbg3 release a\nbg2 gc"),
                                    Parsed("main create a\nbg2 gc\nbg1 gc")});
  EXPECT_EQ(packed.whole, Parsed("bg3 create a\nmain create b\nbg1 gc\nbg1 release a\nbg2 gc"));
}

TEST(CasePackTest, EachMemberIsThereWholeAndMeetsNoOtherBarrierMidway) {
  const CaseSpace space = {.areas = kWarmAreas | AreaSet{Area::kThreads}};
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<Case> members = Members(space, seed);
    const auto [whole, layout] = Packed(members);
    ASSERT_TRUE(RoundTrips(whole)) << seed;
    for (size_t i = 0; i < members.size(); ++i) {
      Case member = MemberOf(whole, layout[i]);
      RenameCanonically(member);
      ASSERT_EQ(WithOneBackgroundThread(member), WithOneBackgroundThread(members[i])) << seed;
      if (layout[i].empty()) continue;
      for (uint32_t line = layout[i].front(); line < layout[i].back(); ++line) {
        EXPECT_TRUE(!IsBarrier(whole.operations[line]) || std::ranges::count(layout[i], line) > 0);
      }
    }
  }
}

TEST(CasePackTest, ThePlannedLinesOfAMemberKeepTheirCollectionsBeyondTheBudget) {
  const auto background_collections = [](size_t planned_lines) {
    CasePack pack(2 * kCollectionCost);
    pack.Add(Parsed("main create a\nmain gc\nmain gc"), 3);
    pack.Add(Parsed("main create a\nbg1 gc"), planned_lines);
    return std::ranges::count(std::move(pack).Finish().whole.operations, Thread::kBg1,
                              &Operation::thread);
  };
  EXPECT_EQ(background_collections(1), 0);
  EXPECT_EQ(background_collections(2), 1);
}

TEST(CasePackTest, ABudgetCutsTheCollectionsAndLosesNoOtherLine) {
  const auto others = [](const Case& input) {
    return std::ranges::count(input.operations, false, IsBarrier);
  };
  size_t fitted_cost = 0;
  size_t exact_cost = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Case fitted = Packed(Members({}, seed), 8 * kCollectionCost).whole;
    const Case exact = Packed(Members({}, seed)).whole;
    ASSERT_TRUE(RoundTrips(fitted)) << seed;
    EXPECT_EQ(others(fitted), others(exact)) << seed;
    fitted_cost += CostOf(fitted) - others(fitted);
    exact_cost += CostOf(exact) - others(exact);
  }
  EXPECT_LT(fitted_cost * 2, exact_cost);
}

}  // namespace
}  // namespace bridgefuzz
