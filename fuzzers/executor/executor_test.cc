#include "fuzzers/executor/executor.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>

#include "bridges/builtin/builtin_bridge.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/executor/transitions.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/threads.h"
#include "fuzzers/scheduling/watchdog.h"

namespace bridgefuzz {
namespace {

class ExecutorTest : public testing::Test {
 protected:
  static void SetUpTestSuite() { executor_.emplace(StartBuiltinBridge()); }
  static void TearDownTestSuite() { executor_.reset(); }

  static Outcome Execute(const std::string& lines, const RunOptions& options = {},
                         Mode mode = Mode::kRootedAll) {
    return executor_->Run(*ParseCase("bridgefuzz 1\n" + lines, Strictness::kStrict).parsed, mode,
                          options);
  }

 private:
  static inline std::optional<Executor> executor_;
};

TEST_F(ExecutorTest, TracesThreadsCountsAndSkips) {
  const Outcome outcome =
      Execute("main new a plain\nmain drop a\nbg2 gc\nmain turn\nmain retain a", {.trace = true});
  ASSERT_FALSE(outcome.failure) << outcome.failure->title;
  EXPECT_EQ(outcome.reported_mode, "rooted/all");
  EXPECT_EQ(outcome.forced_collections, 1);
  ASSERT_EQ(outcome.timeline.size(), 5);
  EXPECT_EQ(outcome.timeline[0].note, "a: count 1, wrapped");
  EXPECT_NE(outcome.timeline[0].ledger.front().js_stack, "");
  EXPECT_EQ(outcome.timeline[2].note, "a: count 1, release queued");
  EXPECT_EQ(outcome.timeline[3].ledger.back().kind, LedgerEntry::Kind::kDeallocated);
  ASSERT_EQ(outcome.skipped.size(), 1);
  EXPECT_EQ(outcome.skipped[0].reason, "a is dead");
}

TEST_F(ExecutorTest, ARepeatedLineIsReportedByItsPlaceInTheCase) {
  const Outcome outcome =
      Execute("repeat 3\nmain create a\nend\nrepeat 4\nmain release a\nend\nmain expect a alive");
  EXPECT_EQ(outcome.failure.value().operation, 2);
  EXPECT_NE(outcome.failure.value().title.find("a.1"), std::string::npos);
  EXPECT_EQ(outcome.runs[static_cast<size_t>(Opcode::kRelease)], 3);
  ASSERT_EQ(outcome.skipped.size(), 1);
  EXPECT_EQ(outcome.skipped[0].operation, 1);
  EXPECT_TRUE(outcome.skipped[0].ran_too);
}

TEST_F(ExecutorTest, EveryKindOfCallbackRunsItsNestedAction) {
  for (const std::string lines :
       {"main new a plain running %",
        "main construct a class-new usual super subclass mixed running %",
        "main create a\nbg1 release a running %", "main new a plain\nmain call a running %",
        "main new a plain\nmain pass a running %", "main new a extended\nbg1 send a running %",
        "main value v function\nmain give v\nbg1 use v running %",
        "main value v array getter\nmain give v\nbg1 use v running %",
        "main value v object getter\nmain give v\nmain use v running %",
        "main new a plain\nmain register a running %\nmain drop a\nmain settle",
        "main new a plain\nmain timer a timeout running %\nmain turn",
        "main new a extended\ntogether\nbg1 send a running %\nmain gc\nschedule bg1:3 main\nend"}) {
    std::string text = lines;
    text.replace(text.find('%'), 1, "create made");
    const Outcome outcome = Execute(text + "\nmain expect made alive");
    EXPECT_FALSE(outcome.failure) << text << "\n" << outcome.failure->title;
    EXPECT_TRUE(outcome.skipped.empty()) << text;
  }
}

TEST_F(ExecutorTest, AWorkerThatClosesInAGroupFollowsItsSchedule) {
  const Outcome outcome = Execute(
      "main start-worker w\nworker@w value f function\nworker@w give f\n"
      "together\nbg4 teardown w inside\nbg1 use f\nschedule bg4:6/e2 bg1 bg4\nend");
  ASSERT_FALSE(outcome.failure) << outcome.failure->title;
  ASSERT_TRUE(outcome.skipped.empty()) << outcome.skipped[0].reason;
  const Interleaving& time_slices = outcome.interleavings.at(0);
  EXPECT_EQ(time_slices.at(0).thread, Thread::kWorker);
  EXPECT_EQ(time_slices.at(0).end, TimeSlice::End::kPreempted);
  EXPECT_EQ(time_slices.at(1).thread, Thread::kBg1);
}

TEST_F(ExecutorTest, ReusedAddressesComeBackAtOnce) {
  for (const std::string kind : {"plain", "extended"}) {
    std::set<void*> addresses;
    const auto note = [&](const Origin& line) {
      if (void* address = Ledger::Get().AddressOf(line.subject.value_or(kNil)))
        addresses.insert(address);
    };
    const Outcome outcome = Execute(
        "main reuse-addresses\nrepeat 5\nmain new a " + kind + "\nmain drop a\nmain gc\nend",
        {.on_line = note});
    EXPECT_FALSE(outcome.failure);
    EXPECT_EQ(addresses.size(), 1) << kind;
  }
}

// An order that followed addresses would make a race with teardown replay only now and then.
TEST_F(ExecutorTest, TeardownReleasesTheOldestWrapperFirst) {
  const std::string order = "qhcnatkerbmgpdjfolsi";
  std::string lines = "main start-runtime other\n";
  for (const char name : std::string("abcdefghijklmnopqrst")) {
    lines += std::string("main create ") + name + "\n";
  }
  for (const char name : order) lines += std::string("main@other wrap ") + name + "\n";
  const Outcome outcome = Execute(lines + "main teardown other", {.trace = true});
  ASSERT_FALSE(outcome.failure) << outcome.failure->title;
  std::string released;
  for (const LedgerEntry& entry : outcome.timeline.at(41).ledger) released += entry.object;
  EXPECT_EQ(released, order);
}

TEST_F(ExecutorTest, StaysUsableAfterAFailure) {
  Execute("main gc", {}, Mode::kCanaryAll);  // A runtime that is warm by then.
  const Outcome failed = Execute(
      "main new a extended\nmain value v function\nmain give v\nmain start-worker w\n"
      "worker@w wrap a\nmain timer a main-queue\nmain expect a dead");
  ASSERT_TRUE(failed.failure);
  EXPECT_EQ(failed.failure->check, Check::kExpect);
  EXPECT_EQ(failed.failure->operation, 6);
  EXPECT_TRUE(failed.reusable);
  EXPECT_FALSE(Execute("main new a extended\nmain turn", {}, Mode::kCanaryAll).failure);
  EXPECT_FALSE(Execute("main new a extended\nmain turn").failure);
}

TEST_F(ExecutorTest, RerunsACaseThatMeetsAStrayCollection) {
  std::string lines = "main new a plain\n";
  for (int i = 0; i < 8000; ++i) lines += "main set a 1\n";
  int reruns = 0;
  EXPECT_FALSE(Execute(lines, {.on_rerun = [&] { ++reruns; }}).failure);
  EXPECT_GT(reruns, 0);
}

TEST_F(ExecutorTest, RewardsAnOperationOnAnotherThread) {
  const std::span<uint8_t> counters = TransitionCounters();
  const auto seen_after = [&](const std::string& thread) {
    Execute("main new a plain\n" + thread + " drop a");
    return std::ranges::count(counters, 1);
  };
  std::ranges::fill(counters, 0);
  const auto seen = seen_after("main");
  EXPECT_EQ(seen_after("main"), seen);
  EXPECT_EQ(seen_after("bg1"), seen + 1);
}

TEST_F(ExecutorTest, RewardsAnObjectsFurtherWrappersUpToTheThird) {
  const std::span<uint8_t> counters = TransitionCounters();
  std::string lines = "main create a\n";
  const auto seen_after_another = [&] {
    Execute(lines += "main wrap a\nmain release-counterpart a\nmain drop a\nmain turn\n");
    return std::ranges::count(counters, 1);
  };
  std::ranges::fill(counters, 0);
  seen_after_another();
  const auto second = seen_after_another();
  const auto third = seen_after_another();
  EXPECT_GT(third, second);
  EXPECT_EQ(seen_after_another(), third);
}

TEST_F(ExecutorTest, RewardsEachWordOfAnOfferButNotEachCombination) {
  const std::span<uint8_t> counters = TransitionCounters();
  const auto seen_after = [&](const std::string& words) {
    Execute("main new a plain\nmain offer a " + words + " 1");
    return std::ranges::count(counters, 1);
  };
  std::ranges::fill(counters, 0);
  const auto seen = seen_after("integer int8 method");
  EXPECT_EQ(seen_after("string object method"), seen + 2);
  EXPECT_EQ(seen_after("integer object method"), seen + 2);
}

TEST_F(ExecutorTest, AScheduleDecidesWhoWinsARaceEveryTime) {
  const auto race = [](const std::string& schedule, int count) {
    const Outcome outcome =
        Execute("main new a plain\nmain drop a\ntogether\nbg1 gc\nbg2 retain a\nschedule " +
                    schedule + "\nend\nmain turn\nmain expect a count " + std::to_string(count),
                {.trace = true});
    EXPECT_FALSE(outcome.failure) << outcome.failure->title;
    const std::string& note = outcome.timeline.at(6).note;
    return note.substr(0, note.find(';'));
  };
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(race("bg1:3 bg2", 2), "bg1 to rooted-scan, bg2 ends, bg1 ends");
    EXPECT_EQ(race("bg1:4 bg2", 1), "bg1 to retire, bg2 ends, bg1 ends");
  }
}

TEST_F(ExecutorTest, AThreadWaitsForTheLockerOfAWorkerThatTakesPart) {
  const Outcome outcome = Execute(
      "main start-worker w\nworker@w new a extended\n"
      "together\nbg1 send a\nworker@w set a 1\nend",
      {.trace = true});
  ASSERT_FALSE(outcome.failure) << outcome.failure->title;
  const Interleaving& time_slices = outcome.interleavings.at(0);
  ASSERT_EQ(time_slices.size(), 3);
  EXPECT_EQ(time_slices[0].end, TimeSlice::End::kBlocked);
  EXPECT_EQ(time_slices[1].thread, Thread::kWorker);
  EXPECT_EQ(time_slices[2].thread, Thread::kBg1);
}

TEST(WatchdogTest, ReportsAStuckLineWithTheStacksOfOtherThreads) {
  Signal reported;
  Failure failure;
  std::string stacks;
  Watchdog watchdog(std::chrono::milliseconds(16), [&](const Failure& hang, const auto& text) {
    failure = hang;
    stacks = text;
    reported.Raise();
  });
  RunOn(Thread::kBg1, [&] {
    watchdog.Watch("gc", 3);
    reported.Wait();
  });
  EXPECT_EQ(failure.check, Check::kHang);
  EXPECT_EQ(failure.operation, 3);
  EXPECT_NE(stacks.find("#0", stacks.find("#0") + 1), std::string::npos) << stacks;
}

}  // namespace
}  // namespace bridgefuzz
