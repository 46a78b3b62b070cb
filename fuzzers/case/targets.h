#ifndef FUZZERS_CASE_TARGETS_H_
#define FUZZERS_CASE_TARGETS_H_

// The fuzz targets, and what a process must be started with to run a case. The executor runs any
// case whose options match its process, so a target only says what to generate.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "fuzzers/case/case.h"
#include "fuzzers/case/operation_table.h"
#include "fuzzers/case/random.h"
#include "fuzzers/case/vocabulary.h"

namespace bridgefuzz {

struct TargetSpec {
  std::string_view name;
  std::string_view help;
  AreaSet areas;              // For CaseSpace.
  OptionSet options = {};     // For CaseSpace and ExecutorOptions.
  size_t racing_objects = 0;  // For CaseSpace.
  size_t pack_size = 1;       // At most so many of its cases run as one; see case_pack.h.
  // Each new runtime registers Objective-C classes, which cannot be unregistered. A target that
  // makes runtimes must get a new process after this many cases. 0 means never.
  size_t cases_per_process = 0;
  unsigned weight = 1;       // Its share of fuzzing time, before its finds count.
  CapabilitySet needs = {};  // Without them it would only repeat another target.
};

// It runs only if the project has classes or scripts, and then weighs as much as all the others.
inline constexpr std::string_view kProjectTarget = "project";

inline constexpr AreaSet kWarmAreas = {Area::kCore, Area::kObjects, Area::kDeallocs, Area::kBlocks,
                                       Area::kReentry};

inline constexpr auto kTargets = std::to_array<TargetSpec>({
    {.name = "core",
     .help = "the core operations, on a warm runtime",
     .areas = {Area::kCore},
     .pack_size = 128,
     .weight = 4},
    {.name = "objects",
     .help = "ways to get and extend objects, properties, timers and re-entry",
     .areas = {Area::kCore, Area::kObjects, Area::kDeallocs, Area::kReentry},
     .pack_size = 48,
     .weight = 7},
    {.name = "blocks",
     .help = "blocks, adapters, buffers, struct views and Foundation's collections",
     .areas = {Area::kCore, Area::kDeallocs, Area::kBlocks, Area::kReentry},
     .pack_size = 48,
     .weight = 4,
     .needs = {Capability::kCallbacks}},
    {.name = "surface",
     .help = "conversions, and the parts of the JS API that have no state in the model",
     .areas = {Area::kCore, Area::kSurface},
     .pack_size = 4,
     .cases_per_process = 300,
     .weight = 18,
     .needs = {Capability::kExercises}},
    {.name = "apps",
     .help = "promises across threads, observers, delegates, and targets of the run loop",
     .areas = {Area::kCore, Area::kDeallocs, Area::kApps},
     .pack_size = 24,
     .weight = 3,
     .needs = {Capability::kAppOwners}},
    {.name = "scale",
     .help = "hundreds or thousands of objects, or of rounds of a few lines",
     .areas = kWarmAreas | AreaSet{Area::kApps, Area::kScale},
     .weight = 14},
    {.name = "threads",
     .help = "`together` groups under a schedule, on a warm runtime",
     .areas = kWarmAreas | AreaSet{Area::kThreads},
     .pack_size = 12,
     .weight = 5,
     .needs = {Capability::kSchedulePoints}},
    {.name = "races",
     .help = "many objects, each with a short past and then a race, mostly generated afresh",
     .areas = kWarmAreas | AreaSet{Area::kThreads},
     .racing_objects = 16,
     .weight = 8,
     .needs = {Capability::kSchedulePoints}},
    {.name = "runtimes",
     .help = "workers, second runtimes, shared objects and teardown, also in groups",
     .areas = kWarmAreas | AreaSet{Area::kApps, Area::kRuntimes, Area::kThreads},
     .cases_per_process = 1000,
     .weight = 16,
     .needs = {Capability::kWorkers}},
    {.name = "runtime-races",
     .help = "the same as `races` between several runtimes, ending in a race with teardown",
     .areas = {Area::kCore, Area::kDeallocs, Area::kRuntimes, Area::kThreads},
     .racing_objects = 6,
     .cases_per_process = 1000,
     .weight = 8,
     .needs = {Capability::kSchedulePoints}},
    {.name = "runtime-scale",
     .help = "the same as `scale`, in workers and second runtimes, up to their teardown",
     .areas = {Area::kCore, Area::kDeallocs, Area::kBlocks, Area::kRuntimes, Area::kScale},
     .cases_per_process = 200,
     .weight = 5,
     .needs = {Capability::kRuntimes}},
    {.name = "cold",
     .help = "everything, with a new runtime, cold caches and new class names for each case",
     .areas = AreaSet::All(),
     .options = {Option::kFreshRuntime},
     .cases_per_process = 500,
     .weight = 2,
     .needs = {Capability::kRuntimes}},
    {.name = "gc-incremental",
     .help = "warm operations while V8 marks in steps",
     .areas = kWarmAreas,
     .options = {Option::kGcIncremental},
     .pack_size = 12,
     .needs = {Capability::kSeenCollections}},
    {.name = "gc-concurrent",
     .help = "warm operations while V8 marks and sweeps on its own threads",
     .areas = kWarmAreas,
     .options = {Option::kGcConcurrent},
     .pack_size = 12,
     .needs = {Capability::kSeenCollections}},
    {.name = "gc-stress",
     .help = "warm operations while V8 collects at arbitrary allocations",
     .areas = kWarmAreas,
     .options = {Option::kGcStress},
     .pack_size = 12,
     .needs = {Capability::kSeenCollections}},
    {.name = kProjectTarget,
     .help = "the classes and scripts of the project file, among the core operations",
     .areas = {Area::kCore, Area::kDeallocs, Area::kProject},
     .weight = 90,
     .needs = {Capability::kCensus}},
});

// Null if there is none of that name.
constexpr const TargetSpec* FindTarget(std::string_view name) {
  const auto* const target = std::ranges::find(kTargets, name, &TargetSpec::name);
  return target == kTargets.end() ? nullptr : target;
}

// The areas of a case's operations, assertions aside, and kThreads if it has a group of
// other lines than `invoke`.
AreaSet AreasOf(const Case& input);

// Whether the target's process can run the case, and the target could have written each line.
bool CanGenerate(const TargetSpec& target, const Case& input);

// Whether the target's next case is generated afresh, and not bred from a saved one.
bool DrawsFreshCase(const TargetSpec& target, Random& random);

// For bridge::Initialize(). Cases with the same flags can share a process.
inline std::string V8Flags(OptionSet options) {
  // A compiler thread's handles would keep wrappers alive at times that no case can repeat.
  std::string flags =
      "--no-concurrent-recompilation --min-semi-space-size=2 --max-semi-space-size=2";
  if (!options.Has(Option::kGcConcurrent)) flags += " --single-threaded-gc";
  if (options.Has(Option::kGcIncremental) || options.Has(Option::kGcConcurrent)) {
    flags += " --stress-incremental-marking";
  } else {
    flags += " --no-incremental-marking";
  }
  // A release build of V8 ignores --gc-interval.
  if (options.Has(Option::kGcStress)) flags += " --stress-scavenge=5 --stress-compaction";
  return flags;
}

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_TARGETS_H_
