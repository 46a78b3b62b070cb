#ifndef FUZZERS_CASE_CAPABILITIES_H_
#define FUZZERS_CASE_CAPABILITIES_H_

// What a bridge can do and show, beyond the core: wrapping plain objects, properties, WeakMap and
// WeakSet, forced collections and turns, and native retains and releases on any thread.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "fuzzers/case/enum_set.h"
#include "fuzzers/case/vocabulary.h"

namespace bridgefuzz {

struct Action;
struct OperationSpec;

enum class Capability : uint8_t {
  kWeakRefs,
  kTimers,
  kYoungCollections,
  kNativeWeak,
  kSubclasses,
  kNativeAllocation,
  kCallbacks,
  kOutParameters,
  kTransfers,
  kSignals,
  kDeallocHooks,
  kProxies,
  kExplicitRelease,
  kBlocks,
  kAdapters,
  kBackgroundScripts,
  kWorkers,
  kNativeScriptApi,
  kClassSyntax,
  kReleasedAccess,
  kInitializers,
  kReentry,
  kObjectiveC,
  kHeldLoop,
  kSeenCollections,
  kRuntimes,
  kExercises,
  kAppOwners,
  kSchedulePoints,
  kCensus,
  kCounters,
};
using CapabilitySet = EnumSet<Capability>;

struct CapabilitySpec {
  std::string_view noun;  // Completes "the bridge has no".
  // In a project file. Those that a bridge cannot claim there have none, and come last.
  std::string_view key = {};
};

// Indexed by Capability.
inline constexpr auto kCapabilities = std::to_array<CapabilitySpec>({
    {"WeakRef or FinalizationRegistry", "weak-refs"},
    {"timers", "timers"},
    {"forced young collections", "young-collections"},
    {"native weak references", "native-weak"},
    {"subclasses", "subclasses"},
    {"instances of JS classes without a wrapper", "native-allocation"},
    {"callbacks", "callbacks"},
    {"out-parameters", "out-parameters"},
    {"parameters that transfer ownership", "transfers"},
    {"signals", "signals"},
    {"calls from a dealloc", "dealloc-hooks"},
    {"support for a Proxy around a wrapper", "proxies"},
    {"explicit release", "explicit-release"},
    {"blocks", "blocks"},
    {"adapters", "adapters"},
    {"JS on background threads", "background-scripts"},
    {"workers", "workers"},
    {"NativeScript API", "nativescript-api"},
    {"subclasses by `class` alone", "class-syntax"},
    {"rules for released wrappers", "released-access"},
    {"initializers that a case can choose", "initializers"},
    {"calls back from an initializer, a method or a callback", "reentry"},
    {"Objective-C objects"},
    {"event loop that waits for a turn"},
    {"report of each collection"},
    {"runtimes to start and end"},
    {"exercises"},
    {"run loop, observers or promises that the harness can follow"},
    {"schedule points"},
    {"census"},
    {"lifetime counters"},
});
static_assert(kCapabilities.size() == static_cast<size_t>(Capability::kCounters) + 1);

constexpr const CapabilitySpec& SpecOf(Capability capability) {
  return kCapabilities[static_cast<size_t>(capability)];
}

// "the bridge has no workers"
std::string Lacks(Capability capability);

// Whether JavaScript runs on the thread that carries the action out.
bool RunsScript(const Action& action);

// What a bridge must have to carry the action out on `thread`.
CapabilitySet NeedsOf(const Action& action, Thread thread);

// Whether a bridge can carry the operation out with some choice of its words. That must also hold
// of the operation that has to come before it.
bool CanCarryOut(const OperationSpec& spec, CapabilitySet capabilities);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CAPABILITIES_H_
