#include "bridges/builtin/builtin_bridge.h"

#include <gtest/gtest.h>

#include "bridges/builtin/contracts.h"
#include "fuzzers/case/test_support.h"
#include "fuzzers/model/model.h"

namespace bridgefuzz {
namespace {

TEST(BuiltinBridgeTest, NothingThatIsReadAfterALineSweeps) {
  const Case input = Parsed(
      "main value v function\nmain give v\nmain new a plain\nmain set a 1\n"
      "main release-counterpart a\nmain release v");
  Model model(input, BuiltinContract(Mode::kCanaryAll));
  const std::unique_ptr<Bridge> bridge = StartBuiltinBridge();
  const std::unique_ptr<BridgeRun> run =
      bridge->Begin({Mode::kCanaryAll, model.world(), false, {}});
  for (const Operation& line : input.operations) {
    model.BeginLine({});
    model.Begin(line, kFirstRuntime, {});
    run->Perform(line, kFirstRuntime);
    for (const TracedEvent& traced : run->TakeEvents()) model.Observe(traced.event);
    model.End();
    model.EndLine(*run);
    ASSERT_TRUE(run->ReadCounters(kFirstRuntime));
  }
  EXPECT_FALSE(model.failure());
  EXPECT_EQ(run->Holdings(kFirstRuntime).unswept_states, 1);
  EXPECT_EQ(run->Holdings(kFirstRuntime).unswept_references, 1);
  EXPECT_EQ(run->Holdings().states, 1);

  run->Perform({Opcode::kGc}, kFirstRuntime);
  EXPECT_EQ(run->Holdings(kFirstRuntime).unswept_references, 0);
  EXPECT_EQ(run->Holdings().states, 0);
  run->End(BridgeRun::Ending::kSpent);
}

}  // namespace
}  // namespace bridgefuzz
