#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "bridges/builtin/builtin_bridge.h"
#include "bridges/builtin/contracts.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/explorer/races.h"

namespace bridgefuzz {
namespace {

using Moves = std::vector<Move>;

// Every list of up to `depth` moves, whether they apply or not.
std::vector<Moves> BruteForce(size_t depth) {
  std::vector<Moves> all(1);
  for (size_t i = 0; all[i].size() < depth; ++i) {
    for (const Move move : AllMoves()) all.emplace_back(Moves(all[i])).push_back(move);
  }
  return all;
}

// Without its no-ops, or nothing if a move does not apply.
std::optional<Moves> Pruned(const Subject& subject, const Moves& moves) {
  Moves pruned;
  Situation situation = Situation::Initial(subject);
  for (const Move move : moves) {
    const std::optional<Situation> next = situation.After(subject, move);
    if (!next) return std::nullopt;
    if (*next != situation) pruned.push_back(move);
    situation = *next;
  }
  return pruned;
}

// What happens to one object of a case, between its creation and the `settle`.
Moves MovesOf(const Case& packed, NameId object) {
  Moves moves;
  for (const Operation& line : packed.operations) {
    const Move move = {line.opcode, line.thread};
    if (line.opcode == Opcode::kSettle) break;
    if (line.opcode != Opcode::kNew && (move.IsShared() || line.arguments[0] == object)) {
      moves.push_back(move);
    }
  }
  return moves;
}

TEST(SequencesTest, ThePackedCasesHoldJustWhatBruteForceLeaves) {
  constexpr int kDepth = 3;
  const std::vector<Moves> everything = BruteForce(kDepth);
  for (const Mode mode : kAllModes) {
    for (const Subject& subject : SubjectsOf(BuiltinContract(mode).promises)) {
      uint64_t applicable = 0;
      std::set<Moves> expected;
      for (const Moves& moves : everything) {
        const std::optional<Moves> pruned = Pruned(subject, moves);
        applicable += pruned.has_value();
        if (pruned) expected.insert(*pruned);
      }
      std::vector<Moves> packed;
      for (const Pack& pack : PackSequences(subject, kDepth)) {
        const Case made = CaseOf(pack);
        for (NameId name = 0; name < std::ssize(made.names); ++name) {
          packed.push_back(MovesOf(made, name));
        }
      }
      std::ranges::sort(packed);
      EXPECT_EQ(CountSequences(subject, kDepth), applicable);
      EXPECT_TRUE(std::ranges::equal(packed, expected)) << ModeName(mode);
    }
  }
}

class ExplorerTest : public testing::Test {
 protected:
  static void SetUpTestSuite() { executor_.emplace(StartBuiltinBridge()); }
  static void TearDownTestSuite() { executor_.reset(); }

  static inline std::optional<Executor> executor_;
};

// After a start that leaves a release queued, so that two more moves meet every rule.
TEST_F(ExplorerTest, AMoveAppliesJustWhenTheModelRunsIt) {
  constexpr Mode kMode = Mode::kCanaryExtended;
  const Subject subject = {BuiltinContract(kMode).promises, true, Thread::kMain};
  for (Moves moves : BruteForce(2)) {
    moves.insert(moves.begin(), {Opcode::kReleaseCounterpart, Thread::kBg1});
    Case input = {.names = {{"a"}}, .operations = {subject.Creation(0)}};
    for (const Move move : moves) input.operations.push_back(move.On(0));
    const Outcome outcome = executor_->Run(input, kMode);
    ASSERT_FALSE(outcome.failure) << PrintCase(input);
    ASSERT_EQ(outcome.skipped.empty(), Pruned(subject, moves).has_value()) << PrintCase(input);
  }
}

TEST_F(ExplorerTest, FindsJustTheInterleavingsThatAnyScheduleGives) {
  constexpr Mode kMode = Mode::kRootedAll;
  const Race race = {.subject = {BuiltinContract(kMode).promises, true, Thread::kMain},
                     .approach = {},
                     .on_main = {Opcode::kSet, Thread::kMain},
                     .in_background = {Opcode::kGc, Thread::kBg1}};
  const auto run = [&](const Schedule& schedule) {
    return executor_->Run(CaseOf(race, {&schedule, 1}), kMode).interleavings.at(0);
  };
  // Which thread passed each point, in order.
  const auto order = [](const std::vector<TimeSlice>& time_slices) {
    std::vector<Thread> threads;
    for (const TimeSlice& time_slice : time_slices) {
      threads.insert(threads.end(), time_slice.passages.size(), time_slice.thread);
    }
    return threads;
  };
  std::set<std::vector<Thread>> explored;
  for (std::vector<Schedule> work = FirstSchedules(); !work.empty();) {
    const std::vector<TimeSlice> time_slices = run(work.back());
    work.pop_back();
    explored.insert(order(time_slices));
    std::ranges::move(NextSchedules(time_slices), std::back_inserter(work));
  }
  EXPECT_GT(explored.size(), FirstSchedules().size());

  std::set<std::vector<Thread>> forced;
  constexpr int32_t kPastTheLastPoint = 6;
  for (const auto& [first, second] :
       {std::pair(Thread::kMain, Thread::kBg1), std::pair(Thread::kBg1, Thread::kMain)}) {
    for (int32_t i = 1; i < kPastTheLastPoint; ++i) {
      for (int32_t j = 1; j < kPastTheLastPoint; ++j) {
        forced.insert(order(run({{first, i}, {second, j}})));
        forced.insert(order(run({{first, i}, {second}, {first, j}})));
        forced.insert(order(run({{first, i}, {second}, {first}, {second, j}})));
      }
    }
  }
  EXPECT_EQ(explored, forced);
}

}  // namespace
}  // namespace bridgefuzz
