#ifndef FUZZERS_CASE_SCHEDULE_POINTS_H_
#define FUZZERS_CASE_SCHEDULE_POINTS_H_

// The schedule points that a slice counts.
//
// A saved `main:3` means "to the third point", so a point that is added on the way would move it.
// Points therefore come in editions, and a slice counts only those of its own edition and of
// earlier ones. An edition is closed once it is released: its points must not be added to, removed,
// moved or given a second call site.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace bridgefuzz {

// That of a slice with no mark.
inline constexpr int32_t kFirstEdition = 1;

struct SchedulePointSpec {
  std::string_view name;
  int32_t edition;  // The one that introduced it.
};

inline constexpr auto kSchedulePoints = std::to_array<SchedulePointSpec>({
    {.name = "locker-entry", .edition = 1},
    {.name = "locker-held", .edition = 1},
    {.name = "locker-exit", .edition = 1},
    {.name = "retain-hook", .edition = 1},
    {.name = "release-hook", .edition = 1},
    {.name = "count-read", .edition = 1},
    {.name = "release-hook-unlocked", .edition = 1},
    {.name = "weak-load", .edition = 1},
    {.name = "final-release", .edition = 1},
    {.name = "rooted-scan", .edition = 1},
    {.name = "finalizer", .edition = 1},
    {.name = "retire", .edition = 1},
    {.name = "drain", .edition = 1},
    {.name = "pending-release", .edition = 1},
    {.name = "class-register", .edition = 1},
    {.name = "teardown-refuse", .edition = 1},
    {.name = "teardown-stop", .edition = 1},
    {.name = "teardown-drain", .edition = 1},
    {.name = "teardown-wrappers", .edition = 1},
    {.name = "teardown-last-drain", .edition = 1},
    {.name = "teardown-caches", .edition = 1},
    {.name = "fixture-retain", .edition = 1},
    {.name = "fixture-release", .edition = 1},
    {.name = "fixture-dealloc", .edition = 1},
    {.name = "retain-made", .edition = 2},
    {.name = "release-made", .edition = 2},
});

inline constexpr int32_t kNewestEdition =
    std::ranges::max(kSchedulePoints, {}, &SchedulePointSpec::edition).edition;

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_SCHEDULE_POINTS_H_
