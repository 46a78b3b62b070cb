#include "supervisor/search/parents.h"

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

TEST(ParentsTest, ACaseServesEveryTargetThatHasItsAreas) {
  const Case race = Parsed("main new a plain\ntogether\nmain drop a\nbg1 gc\nend");
  Parents parents;
  parents.Add(race, Mode::kRootedAll);
  Random random(1);
  for (const char* name : {"threads", "races", "runtimes", "runtime-races", "cold"}) {
    const std::optional<Parents::Parent> parent = parents.Draw(*FindTarget(name), random);
    ASSERT_TRUE(parent) << name;
    EXPECT_EQ(parent->text, PrintCase(race));
    EXPECT_EQ(parent->mode, Mode::kRootedAll);
  }
  EXPECT_FALSE(parents.Draw(*FindTarget("core"), random));
}

}  // namespace
}  // namespace bridgefuzz
