#include "fuzzers/case/mutator.h"

#include <algorithm>
#include <span>

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

void ExpectWithin(const CaseSpace& space, const Case& result) {
  ASSERT_TRUE(RoundTrips(result));
  EXPECT_LE(result.operations.size(), space.max_operations);
  EXPECT_LE(PrintCase(result).size(), space.max_bytes);
  EXPECT_EQ(result.options, space.options);
  for (const Operation& operation : result.operations) {
    EXPECT_TRUE(space.areas.Has(operation.spec().area));
  }
}

TEST(MutatorTest, EveryMutationAndCrossoverStaysValidAndWithinItsSpace) {
  for (const CaseSpace& space :
       {kEveryArea, CaseSpace{.max_operations = 6},
        CaseSpace{.areas = AreaSet::All(), .options = {Option::kGcStress}, .max_bytes = 150}}) {
    Case current;
    for (uint64_t seed = 0; seed < 600 && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      current = seed % 5 == 4 ? CrossOver(current, GenerateCase(kEveryArea, seed), space, seed)
                : seed % 5 == 2
                    ? BreedCase(current, GenerateCase(kEveryArea, seed), space, seed).input
                    : MutateCase(current, space, seed);
      ExpectWithin(space, current);
    }
  }
}

TEST(MutatorTest, ChangesTheCaseAndDropsWhatWasClaimedOfIt) {
  const Case bare = Parsed("main new a plain\nmain drop a\nbg1 gc");
  const Case annotated = Parsed(
      "mode canary\nengine 10\nsanitizer tsan\nstrict\n"
      "main new x plain\nmain drop x\nmain expect x alive\nbg1 gc");
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Case mutant = MutateCase(annotated, {}, seed);
    EXPECT_NE(mutant, bare) << seed;
    EXPECT_EQ(mutant, MutateCase(bare, {}, seed)) << seed;
    EXPECT_EQ(CrossOver(annotated, annotated, {}, seed), CrossOver(bare, bare, {}, seed)) << seed;
  }
}

TEST(MutatorTest, ChildrenOftenTakeTheirParentsObjectThroughItsLastStepsAgain) {
  const Case parent = Parsed("main new a plain\nmain drop a\nbg1 gc");
  const Case again =
      Parsed("main new a plain\nmain drop a\nbg1 gc\nmain wrap a\nmain drop a\nbg1 gc");
  int found = 0;
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    const auto [child, planned] = BreedCase(parent, {}, {}, seed);
    found += planned >= again.operations.size() && child.operations.size() >= planned &&
             std::ranges::equal(again.operations, std::span(child.operations).first(6));
  }
  EXPECT_GE(found, 5);
}

TEST(MutatorTest, CrossoverAppliesOneParentsLinesToTheOthersObject) {
  const Case first = Parsed("main new a extended\nmain retain a");
  const Case second = Parsed("main create b\nbg1 release b");
  const Case wanted = Parsed("main new a extended\nmain retain a\nbg1 release a");
  bool found = false;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    found = found || CrossOver(first, second, {}, seed) == wanted;
  }
  EXPECT_TRUE(found);
}

}  // namespace
}  // namespace bridgefuzz
