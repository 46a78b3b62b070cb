#include "fuzzers/case/repeats.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "fuzzers/case/costs.h"
#include "fuzzers/case/mutator.h"
#include "fuzzers/case/scaling.h"
#include "fuzzers/case/shrinker.h"
#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

std::string ErrorOf(const std::string& body) {
  return ParseCase("bridgefuzz 1\n" + body, Strictness::kStrict, "f").error.ToString();
}

TEST(RepeatsTest, ALaterLineRunsForEachCopyAndALaterBlockForItsRound) {
  const Expansion expansion = Expand(
      Parsed("main create keeper\nrepeat 2\nmain new a plain\nend\nmain own keeper a\nbg1 gc\n"
             "repeat 3\nmain call a\nmain turn\nend"));
  EXPECT_EQ(PrintCase(expansion.flat), R"(bridgefuzz 1

main  create keeper
main  new a.1 plain
main  new a.2 plain
main  own keeper a.1
main  own keeper a.2
bg1   gc
main  call a.1
main  turn
main  call a.2
main  turn
main  call a.1
main  turn
)");
  EXPECT_EQ(expansion.sources, (std::vector<uint32_t>{0, 1, 1, 2, 2, 3, 4, 5, 4, 5, 4, 5}));
}

TEST(RepeatsTest, OneRoundMeansTheFirstCopy) {
  EXPECT_EQ(ExpandedSize(Parsed("repeat 9\nmain create a\nend\nrepeat 1\nmain release a\nend")),
            10);
  EXPECT_EQ(Parsed("repeat 1\nmain create a\nend"), Parsed("main create a"));
}

TEST(RepeatsTest, EachRunOfAGroupIsAGroupOfItsOwn) {
  const Case input = Parsed(
      "repeat 2\nmain create a\ntogether\nmain wrap a\nbg1 gc\nschedule bg1:2\nend\nend\n"
      "together\nmain drop a\nbg1 release a\nend");
  EXPECT_TRUE(RoundTrips(input));
  const Case flat = Expand(input).flat;
  EXPECT_EQ(flat.operations.size(), ExpandedSize(input));
  EXPECT_EQ(flat.schedules,
            (std::vector<Schedule>{input.schedules[0], input.schedules[0], {}, {}}));
  EXPECT_EQ(flat.operations.back().group, 3);
}

TEST(RepeatsTest, MistakesAndLimitsAreNamed) {
  EXPECT_EQ(ErrorOf("repeat\nend"),
            "f:2:7: expected a number of rounds from 1 to 10000, as in 'repeat 100'");
  EXPECT_EQ(ErrorOf("repeat 2\nmain gc"), "f:2:1: this 'repeat' has no 'end'");
  EXPECT_EQ(ErrorOf("repeat 2\nrepeat 2"), "f:3:1: 'repeat' cannot be inside the block of line 2");
  EXPECT_EQ(ErrorOf("together\nrepeat 2"), "f:3:1: 'repeat' cannot be inside the block of line 2");
  std::string wide = "repeat 10000\nmain create a\nend\n";
  for (int i = 0; i < 6; ++i) wide += "main retain a\n";
  EXPECT_EQ(ErrorOf(wide), "f:10:1: a case runs at most 60000 operations, with its repeats");
}

TEST(RepeatsTest, SizesLieAroundPowersOfTwoUpToThousands) {
  Random random(1);
  std::set<int32_t> sizes;
  for (int i = 0; i < 20'000; ++i) sizes.insert(DrawSize(random));
  for (const int32_t size : {3, 63, 64, 65, 257, 1025, 4095, 4097})
    EXPECT_TRUE(sizes.contains(size)) << size;
  EXPECT_LE(*sizes.rbegin(), kMaxRounds);
}

TEST(RepeatsTest, LargeCasesPutTheirObjectsInOtherRuntimesToo) {
  const CaseSpace space = {.areas = {Area::kCore, Area::kRuntimes, Area::kScale}};
  std::set<NameKind> hosts;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Case made = GenerateCase(space, seed);
    ASSERT_TRUE(RoundTrips(made)) << seed;
    for (const Operation& line : made.operations) {
      if (line.repeat && line.runtime && line.opcode == Opcode::kNew)
        hosts.insert(made.names[*line.runtime].kind);
    }
  }
  EXPECT_EQ(hosts, std::set({NameKind::kRuntime, NameKind::kWorker}));
}

TEST(RepeatsTest, ScaledCasesRoundTripAndKeepWithinTheirCost) {
  const CaseSpace space = {.areas = {Area::kCore, Area::kObjects, Area::kScale}, .max_cost = 5000};
  Case bred;
  int large = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Case fresh = GenerateCase(space, seed);
    bred = BreedCase(bred, seed % 3 == 0 ? std::optional(fresh) : std::nullopt, space, seed).input;
    for (const Case& made : {fresh, bred}) {
      ASSERT_TRUE(RoundTrips(made)) << seed;
      EXPECT_LE(CostOf(made), space.max_cost) << seed;
    }
    large += ExpandedSize(fresh) > 100;
    EXPECT_TRUE(MutateCase(fresh, {}, seed).rounds.empty()) << seed;
  }
  EXPECT_GT(large, 100);
}

TEST(RepeatsTest, TheShrinkerFindsTheLeastNumberOfRounds) {
  const auto drops_many = [](const Case& input) {
    return std::ranges::count(Expand(input).flat.operations, Opcode::kDrop, &Action::opcode) > 100;
  };
  const Case failing = Parsed(
      "repeat 4097\nmain new a plain\nmain set a 1\nend\nrepeat 9\nmain gc\nend\nmain drop a");
  EXPECT_EQ(ShrinkCase(failing, drops_many, std::chrono::steady_clock::time_point::max()).shrunk,
            Parsed("repeat 101\nmain new a plain\nend\nmain drop a"));
}

}  // namespace
}  // namespace bridgefuzz
