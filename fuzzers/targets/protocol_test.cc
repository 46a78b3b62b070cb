#include "fuzzers/targets/protocol.h"

#include <gtest/gtest.h>

namespace bridgefuzz::protocol {
namespace {

TEST(Protocol, CarriesNestedValuesAndAnyBytes) {
  const std::string stack("at f\n\0\xff", 7);
  const Step step{.operation = 3,
                  .thread = Thread::kBg2,
                  .text = "bg2 gc",
                  .ledger = {{LedgerEntry::Kind::kReleased, "a", Thread::kBg2, stack}}};
  std::string received = Encode(StepReport{step, true});

  const auto report = std::get<StepReport>(TakeMessage(received).value());
  EXPECT_TRUE(report.ended);
  EXPECT_EQ(report.step.operation, 3U);
  EXPECT_EQ(report.step.thread, Thread::kBg2);
  EXPECT_EQ(report.step.ledger.at(0).js_stack, stack);
  EXPECT_TRUE(received.empty());
}

TEST(Protocol, WaitsForTheWholeOfEachMessage) {
  std::string received;
  std::vector<Message> messages;
  for (const char byte : Encode(Rerun{}) + Encode(CaseEnded{.edges = {1, 0}, .lines = 7})) {
    received += byte;
    if (auto message = TakeMessage(received)) messages.push_back(*message);
  }
  ASSERT_EQ(messages.size(), 2U);
  EXPECT_TRUE(std::holds_alternative<Rerun>(messages[0]));
  EXPECT_EQ(std::get<CaseEnded>(messages[1]).edges, (std::vector<uint32_t>{1, 0}));
  EXPECT_EQ(std::get<CaseEnded>(messages[1]).lines, 7U);
}

}  // namespace
}  // namespace bridgefuzz::protocol
