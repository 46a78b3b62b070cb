#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "fuzzers/model/checks.h"

namespace bridgefuzz {
namespace {

// Whether wrappers that the case has no name for can move the counter after their line has ended.
bool MovesWithStrangers(Counter counter) {
  return counter != Counter::kReleasedExplicitly && counter != Counter::kReleasedAccesses &&
         counter != Counter::kCanaryStates && counter != Counter::kCanaryInterceptedWrites;
}

}  // namespace

void CheckCounters(World& world, RuntimeState& runtime) {
  for (size_t i = 0; i < kCounterNames.size(); ++i) {
    CounterBounds& bounds = runtime.counters[i];
    const int low = std::max(bounds.low, bounds.checked);
    const int high = bounds.checked + bounds.room;
    const bool unbounded =
        (runtime.has_strangers && MovesWithStrangers(static_cast<Counter>(i))) ||
        (!runtime.captured.empty() && static_cast<Counter>(i) == Counter::kReleasedAccesses);
    if (bounds.read < low || (bounds.read > high && !unbounded)) {
      const bool too_low = bounds.read < low;
      world.Fail({Check::kStats,
                  fmt::format("{} too {}", kCounterNames[i], too_low ? "low" : "high"),
                  fmt::format("{} has {} by {} since the case began", kCounterNames[i],
                              bounds.read < 0 ? "fallen" : "risen", std::abs(bounds.read)),
                  std::nullopt,
                  too_low ? fmt::format("at least {}", low) : fmt::format("at most {}", high)});
    }
    bounds.checked = bounds.read;
    bounds.room = 0;
  }
}

}  // namespace bridgefuzz
