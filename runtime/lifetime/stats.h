#ifndef RUNTIME_LIFETIME_STATS_H_
#define RUNTIME_LIFETIME_STATS_H_

#include <cstdint>

namespace bridge {

// What getWrapperLifetimeStats() returns. Cumulative, and guarded by the Locker.
struct LifetimeStats {
  uint64_t resurrections = 0;
  uint64_t collected = 0;
  uint64_t released_explicitly = 0;
  uint64_t released_accesses = 0;
  uint64_t state_lost_candidates = 0;
  uint64_t state_lost_confirmed = 0;
  uint64_t promotions = 0;
  uint64_t demotions = 0;
  uint64_t queued_releases = 0;
  uint64_t canary_states = 0;
  uint64_t canary_native_deaths = 0;
  uint64_t canary_intercepted_writes = 0;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_STATS_H_
