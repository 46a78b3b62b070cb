#include "fuzzers/case/groups.h"

#include <algorithm>
#include <set>

#include "fuzzers/case/mutator.h"
#include "fuzzers/case/shrinker.h"
#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kRace = R"(
main  new a plain
together
  main  drop a
  bg1   gc
  schedule bg1:2 main:1 bg1
end
)";

TEST(GroupsTest, AGroupReadsTheSameHoweverItIsTyped) {
  const Case typed = Parsed(
      "main new a plain\r\nTOGETHER # now\r\n\tSchedule BG1:2\r\nmain drop a\r\nbg1 gc\r\n"
      "schedule main:1 bg1\r\nEnd");
  EXPECT_EQ(PrintCase(typed), "bridgefuzz 1\n" + std::string(kRace));
  EXPECT_EQ(Parsed("together\nend\ntogether\nmain gc\nend"), Parsed("main gc"));
}

TEST(GroupsTest, OnlyASliceOfALaterEditionIsMarked) {
  EXPECT_EQ(Parsed(kRace).schedules[0][0].edition, 1);
  EXPECT_EQ(Parsed("together\nmain gc\nbg1 gc\nschedule main:3/E1\nend"),
            Parsed("together\nmain gc\nbg1 gc\nschedule main:3\nend"));
  EXPECT_EQ(PrintSchedule({{Thread::kMain, 3, 1}, {Thread::kBg1, 4, 2}, {Thread::kMain, 0, 2}}),
            "schedule main:3 bg1:4/e2 main");
}

TEST(GroupsTest, NeighbouringGroupsStayApart) {
  const Case two = Parsed("together\nmain gc\nbg1 gc\nend\ntogether\nbg2 gc\nbg3 gc\nend");
  EXPECT_EQ(GroupAt(two, 0).size(), 2);
  EXPECT_TRUE(RoundTrips(two));
}

TEST(GroupsTest, OnlyTargetsWithThreadsGetGroups) {
  const CaseSpace threads = {.areas = {Area::kCore, Area::kThreads}};
  int with_groups = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Case generated = GenerateCase(threads, seed);
    with_groups += generated.schedules.empty() ? 0 : 1;
    EXPECT_TRUE(MutateCase(generated, {}, seed).schedules.empty()) << seed;
  }
  EXPECT_GT(with_groups, 50);
}

TEST(GroupsTest, MostGeneratedRacesAreOnOneObject) {
  const CaseSpace space = {.areas = {Area::kCore, Area::kThreads},
                           .racing_objects = 8,
                           .max_operations = 200,
                           .max_bytes = 9999};
  size_t on_one_object = 0;
  constexpr uint64_t kSeeds = 50;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const Case races = GenerateCase(space, seed);
    ASSERT_TRUE(RoundTrips(races)) << seed;
    for (size_t next = 0; next < races.operations.size(); next += GroupAt(races, next).size()) {
      const auto lines = GroupAt(races, next);
      on_one_object += lines.size() > 1 && lines[0].arguments[0] == lines[1].arguments[0];
    }
  }
  EXPECT_GT(on_one_object, kSeeds * space.racing_objects);
}

TEST(GroupsTest, MutationsExploreTheSchedulesOfOneRace) {
  const Case race = Parsed(kRace);
  std::set<std::string> rescheduled;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    const Case mutant = MutateCase(race, kEveryArea, seed);
    if (mutant.operations == race.operations) rescheduled.insert(PrintCase(mutant));
  }
  EXPECT_GT(rescheduled.size(), 30);
}

TEST(GroupsTest, TheShrinkerRemovesSwitchesAndGroupsThatDoNotMatter) {
  const auto shrunk = [](const std::function<bool(const Case&)>& fails) {
    return ShrinkCase(Parsed(kRace), fails, std::chrono::steady_clock::time_point::max()).shrunk;
  };
  const Case preempted = shrunk([](const Case& candidate) {
    return !candidate.schedules.empty() &&
           std::ranges::count(candidate.schedules[0], Slice{Thread::kMain, 1, kFirstEdition}) > 0;
  });
  EXPECT_EQ(preempted.schedules, (std::vector<Schedule>{{{Thread::kMain, 1, kFirstEdition}}}));
  EXPECT_EQ(shrunk([](const Case& candidate) { return candidate.operations.size() == 3; }),
            Parsed("main new a plain\nmain drop a\nmain gc"));
}

}  // namespace
}  // namespace bridgefuzz
