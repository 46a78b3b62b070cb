#include "fuzzers/case/targets.h"

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

TEST(TargetsTest, EachCanGenerateWhatItsSpaceGives) {
  for (const TargetSpec& target : kTargets) {
    const CaseSpace space = {.areas = target.areas, .options = target.options};
    for (uint64_t seed = 0; seed < 20; ++seed) {
      EXPECT_TRUE(CanGenerate(target, GenerateCase(space, seed))) << target.name << " " << seed;
    }
  }
}

TEST(TargetsTest, AGroupOrAnOptionIsBeyondTheCoreTarget) {
  const TargetSpec& core = *FindTarget("core");
  EXPECT_TRUE(CanGenerate(core, Parsed("main new a plain\nmain expect a alive")));
  EXPECT_FALSE(CanGenerate(core, Parsed("together\nmain gc\nbg1 gc\nend")));
  EXPECT_FALSE(CanGenerate(core, Parsed("option gc-stress\nmain gc")));
}

}  // namespace
}  // namespace bridgefuzz
