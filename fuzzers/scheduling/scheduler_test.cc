#include "fuzzers/scheduling/scheduler.h"

#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <thread>

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

// The table of some later release.
constexpr auto kLaterPoints = std::to_array<SchedulePointSpec>({{.name = "first", .edition = 1},
                                                                {.name = "added", .edition = 2},
                                                                {.name = "second", .edition = 1},
                                                                {.name = "third", .edition = 1}});

// Races `main`, which reaches `path`, against `bg1`. Gives where `main` was when `bg1` ran.
std::string_view PreemptedAt(Schedule schedule, const std::vector<std::string_view>& path) {
  Scheduler scheduler(kLaterPoints);
  scheduler.Open(std::array{Thread::kMain, Thread::kBg1}, std::move(schedule),
                 [](const Failure& failure) { FAIL() << failure.title; });
  // Atomic, since TSan does not see the scheduler's hand-over.
  std::atomic<size_t> position = 0;
  size_t seen = 0;
  std::thread rival([&] {
    scheduler.Join(Thread::kBg1);
    seen = position;
    scheduler.Leave();
  });
  scheduler.Join(Thread::kMain);
  for (; position < path.size(); ++position) scheduler.Reach(path[position]);
  scheduler.Leave();
  rival.join();
  scheduler.Close();
  return seen < path.size() ? path[seen] : "the end";
}

TEST(SchedulerTest, ALaterPointDoesNotShiftASavedSchedule) {
  const Schedule saved = Parsed("together\nmain gc\nbg1 gc\nschedule main:2 bg1\nend").schedules[0];
  EXPECT_EQ(PreemptedAt(saved, {"first", "second", "third"}), "second");
  EXPECT_EQ(PreemptedAt(saved, {"added", "first", "added", "second", "third"}), "second");
  EXPECT_EQ(PreemptedAt(saved, {"first", "added"}), "the end");
}

TEST(SchedulerTest, ALaterSliceCountsEarlierPointsAndItsOwn) {
  const std::vector<std::string_view> path = {"first", "added", "second", "third"};
  EXPECT_EQ(PreemptedAt({{.points = 2, .edition = 2}}, path), "added");
  EXPECT_EQ(PreemptedAt({{.points = 3, .edition = 2}}, path), "second");
}

TEST(SchedulerTest, EachSliceHasItsOwnEdition) {
  const Schedule mixed = {{.points = 1, .edition = 2}, {.points = 1, .edition = 1}};
  EXPECT_EQ(PreemptedAt(mixed, {"added", "added", "second", "third"}), "second");
}

TEST(SchedulerTest, AScheduleIsOfTheFirstEditionIfAllThatItCountsIs) {
  const auto is_of_first = [](const std::string& slices) {
    Scheduler scheduler(kLaterPoints);
    scheduler.Open(std::array{Thread::kMain, Thread::kBg1},
                   Parsed("together\nmain gc\nbg1 gc\nschedule " + slices + "\nend").schedules[0],
                   {});
    return scheduler.IsOfFirstEdition();
  };
  EXPECT_TRUE(is_of_first("main:2 bg1"));
  EXPECT_FALSE(is_of_first("main:2 bg1:1/e2"));
  EXPECT_FALSE(is_of_first("main bg1"));
}

TEST(SchedulerDeathTest, APointThatIsNotInTheTableIsNeverCounted) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(PreemptedAt({}, {"first", "stray"}), "'stray' is not in .*schedule_points.h");
}

// How often the sources name each point.
std::map<std::string, int> CallSites() {
  std::map<std::string, int> sites;
  for (const char* folder : {"runtime", "fuzzers"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      const std::string stem = entry.path().stem();
      const std::string extension = entry.path().extension();
      if (extension != ".cc" && extension != ".h" && extension != ".mm") continue;
      if (stem.ends_with("_test")) continue;
      std::ifstream source(entry.path());
      for (std::string line; std::getline(source, line);) {
        for (const std::string_view call : {"SchedulePoint(\"", "Reach(\"", "reach(\""}) {
          if (line.find(call) == std::string::npos) continue;
          const size_t name = line.find(call) + call.size();
          ++sites[line.substr(name, line.find('"', name) - name)];
        }
      }
    }
  }
  return sites;
}

TEST(SchedulePointsTest, EachPointHasOneCallSite) {
  std::map<std::string, int> expected;
  for (const SchedulePointSpec& point : kSchedulePoints) expected.emplace(point.name, 1);
  EXPECT_EQ(expected.size(), kSchedulePoints.size());
  expected["weak-load"] = 2;  // The bridge's loads and the fixtures', as edition 1 counted them.
  EXPECT_EQ(CallSites(), expected);
}

TEST(SchedulePointsTest, AReleasedEditionIsClosed) {
  EXPECT_EQ(std::ranges::count(kSchedulePoints, 1, &SchedulePointSpec::edition), 24);
}

}  // namespace
}  // namespace bridgefuzz
