#include "supervisor/search/pack_members.h"

#include <algorithm>
#include <utility>

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

// Its lines are: create a, new b, retain b, new c, gc, release b.
Candidate ThreeMembers() {
  CasePack pack;
  pack.Add(Parsed("main create a\nmain gc"));
  pack.Add(Parsed("main new a plain\nmain retain a\nmain gc\nmain release a"));
  pack.Add(Parsed("main new a extended\nmain gc"));
  PackedCase packed = std::move(pack).Finish();
  return {std::move(packed.whole), "14", {}, std::move(packed.layout)};
}

TEST(PackMembersTest, AFeatureGoesToTheMemberOfItsSubjectOrElseStaysWithThePack) {
  Candidate pack = ThreeMembers();
  const Feature of_b = {0, 1};
  const Feature of_barrier = {1, 1};
  pack.fresh = {{of_b, of_barrier}, {{of_b, {1, 4}}, {of_barrier, {.last_line = 4}}}, {2, 3}};
  const std::vector<Candidate> split = SplitByMember(pack);
  ASSERT_EQ(split.size(), 2);
  EXPECT_EQ(split[0].input, Parsed("main new b plain\nmain retain b\nmain gc\nmain release b"));
  EXPECT_EQ(split[0].fresh.origins.at(of_b).subject, 0);
  EXPECT_EQ(split[0].fresh.origins.at(of_b).last_line, 2);
  EXPECT_EQ(split[0].fresh.skipped, std::vector<uint32_t>{1});
  EXPECT_EQ(split[1].layout, pack.layout);
  EXPECT_EQ(split[1].fresh.features, std::vector{of_barrier});
}

TEST(PackMembersTest, AMemberKeepsTheLaterCollectionInWhichItsObjectReachedAFeature) {
  CasePack pack;
  pack.Add(Parsed("main create a\nmain gc\nmain wrap a\nbg1 gc"));
  pack.Add(Parsed("main new a extended\nmain drop a"));
  PackedCase packed = std::move(pack).Finish();
  const std::vector<uint32_t> lines = packed.layout[1];
  ASSERT_LT(lines.back(), packed.whole.operations.size() - 1);
  const Origin origin = {packed.whole.operations[lines[0]].arguments[0], 5};
  const Feature feature = {0, 1};
  const std::vector<Candidate> split = SplitByMember(
      {std::move(packed.whole), "14", {{feature}, {{feature, origin}}}, std::move(packed.layout)});
  ASSERT_EQ(split.size(), 1);
  EXPECT_EQ(split[0].input.operations.at(split[0].fresh.origins.at(feature).last_line),
            Parsed("bg1 gc").operations[0]);
}

TEST(PackMembersTest, AnEdgeOfASharedCollectionIsPutDownToTheObjectInTheRarestState) {
  Candidate pack = ThreeMembers();
  const Feature edge = {1, 1};
  pack.fresh = {{edge}, {{edge, {.last_line = 4}}}};
  pack = SplitByMember(pack).back();
  const Reached reached = {.origins = {{{0, 7}, {0, 4}}, {{0, 8}, {2, 4}}, {{0, 9}, {1, 2}}}};
  const std::vector<Candidate> guessed =
      GuessMembers(pack, reached, [](Feature feature) { return 10 - feature.index; });
  ASSERT_EQ(guessed.size(), 1);
  EXPECT_EQ(guessed[0].input, Parsed("main new c extended\nmain gc"));
  EXPECT_TRUE(GuessMembers(pack, {}, [](Feature) { return 0; }).empty());
}

TEST(PackMembersTest, HalvingFindsTheMemberThatHasAFeature) {
  const auto retains = [](const Case& input) {
    return std::ranges::count(input.operations, Opcode::kRetain, &Action::opcode) > 0;
  };
  EXPECT_EQ(NarrowPack(ThreeMembers(), retains),
            Parsed("main new b plain\nmain retain b\nmain gc\nmain release b"));
  const auto has_two_names = [](const Case& input) { return input.names.size() >= 2; };
  EXPECT_FALSE(NarrowPack(ThreeMembers(), has_two_names));
  EXPECT_FALSE(NarrowPack(ThreeMembers(), [](const Case&) { return false; }));
}

}  // namespace
}  // namespace bridgefuzz
