#ifndef FUZZERS_CASE_CAPABILITIES_H_
#define FUZZERS_CASE_CAPABILITIES_H_

// What a bridge can do and show, beyond the core: wrapping plain objects, properties, the weak
// collections, forced collections and turns, and native retains and releases on any thread.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "fuzzers/case/enum_set.h"
#include "fuzzers/case/vocabulary.h"

namespace bridgefuzz {

struct Action;

enum class Capability : uint8_t {
  kBackgroundScripts,
  kSubclasses,
  kBlocks,
  kAdapters,
  kWorkers,
  kRuntimes,
  kExplicitRelease,
  kNativeScriptApi,
  kSchedulePoints,
  kCensus,
  kCounters,
};
using CapabilitySet = EnumSet<Capability>;

// Indexed by Capability. Each completes "the bridge has no".
inline constexpr auto kCapabilityNames = std::to_array<std::string_view>(
    {"JS on background threads", "subclasses", "blocks", "adapters", "workers",
     "runtimes to start and end", "explicit release", "NativeScript API", "schedule points",
     "census", "lifetime counters"});
static_assert(kCapabilityNames.size() == static_cast<size_t>(Capability::kCounters) + 1);

// What a bridge must have to carry the action out on `thread`.
CapabilitySet NeedsOf(const Action& action, Thread thread);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CAPABILITIES_H_
