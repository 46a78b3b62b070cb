#ifndef FUZZERS_MODEL_OBSERVATIONS_H_
#define FUZZERS_MODEL_OBSERVATIONS_H_

// All that the model learns of a run: what fixtures, scripts and the bridge's public header tell.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>

#include "fuzzers/case/case.h"
#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

// The name that started a runtime or worker, or kFirstRuntime.
using RuntimeId = NameId;
inline constexpr RuntimeId kFirstRuntime = -1;

// Says which nested action is due: the name of an object that has an `on-dealloc` line, or the
// negative number that an action was given as its `running` argument.
using HookKey = int32_t;

// What native code found where it looked for a named object.
inline constexpr NameId kNil = -1;
inline constexpr NameId kNSNull = -2;
inline constexpr NameId kStranger = -3;

// What the override of -answer adds to the name that its superclass returns.
inline constexpr int kOverrideBonus = 10'000;

struct alignas(uint64_t) Place {
  bool operator==(const Place&) const = default;

  Thread thread = Thread::kMain;
  // Whose thread it is, if `thread` is kWorker. kStranger marks a background thread that scripts or
  // a project's code found for themselves.
  RuntimeId worker = kFirstRuntime;
};

// What a name turned out to be. The driver knows these words too.
enum class Shape : uint8_t {
  kUncreated,
  kFixture,
  kNativeArray,
  kNativeDictionary,
  kNativeData,
  kInstance,  // Of a project's class.
  kNativeBlock,
  kFunction,
  kArray,
  kObject,
  kMap,
  kBytes,
  kBuffer,
  kStruct,
};
inline constexpr auto kShapeNames = std::to_array<std::string_view>(
    {"uncreated", "fixture", "native-array", "native-dictionary", "native-data", "native-instance",
     "native-block", "function", "array", "object", "map", "bytes", "buffer", "struct"});

// Native code made it, and JavaScript sees a wrapper.
constexpr bool IsNative(Shape shape) {
  return shape >= Shape::kFixture && shape <= Shape::kNativeBlock;
}
constexpr bool IsNativeObject(Shape shape) {
  return IsNative(shape) && shape != Shape::kNativeBlock;
}
// JavaScript made it, and native code sees a block or an adapter.
constexpr bool IsValue(Shape shape) { return shape >= Shape::kFunction && shape <= Shape::kBytes; }

// The fields of getWrapperLifetimeStats().
enum class Counter : uint8_t {
  kResurrections,
  kCollected,
  kReleasedExplicitly,
  kReleasedAccesses,
  kStateLostCandidates,
  kStateLostConfirmed,
  kPromotions,
  kDemotions,
  kQueuedReleases,
  kCanaryStates,
  kCanaryNativeDeaths,
  kCanaryInterceptedWrites,
};
inline constexpr auto kCounterNames = std::to_array<std::string_view>(
    {"resurrections", "collected", "releasedExplicitly", "releasedAccesses", "stateLostCandidates",
     "stateLostConfirmed", "promotions", "demotions", "queuedReleases", "canaryStates",
     "canaryNativeDeaths", "canaryInterceptedWrites"});

struct NativeCall {
  LedgerEntry::Kind kind;
  NameId name;
  bool is_retained_by_bridge = false;  // As its -dealloc began. Known only beside a project's code.
};

// One call of a case: the third release of an object.
struct NthCall {
  NativeCall call;
  int ordinal = 1;
};

struct CollectionStarted {
  RuntimeId runtime;
  bool full;
};

// A script looked at a wrapper or a value. The driver gives each one that it meets the next serial
// number, in a private field, which no mode mirrors. 0 is no object.
struct Sighting {
  enum class Role : uint8_t {
    kHanded,    // The variable is about to get it.
    kHeld,      // The variable has it.
    kReceiver,  // Of an override.
    kLent,      // To an override that -dealloc reached.
    kLentAndKept,
    kMet,  // A project's code gave it to JavaScript.
  };
  static constexpr auto kRoleNames = std::to_array<std::string_view>(
      {"handed", "held", "receiver", "lent", "lent-and-kept", "met"});

  RuntimeId runtime = kFirstRuntime;
  Role role = Role::kHanded;
  NameId name = 0;
  int serial = 0;
  // Who answered a native method sent to it, or kNil if it was released. Never asked of a value,
  // nor for kHeld.
  NameId answered = kNil;
  std::optional<int> value = {};
  bool hidden = false;  // The value is not enumerable.
  int link = 0;
  bool in_weak_map = false;
  bool in_weak_set = false;
  int weak_link = 0;
};

// How the current operation ended.
struct Reply {
  enum class Status : uint8_t { kReturned, kEmpty, kReferenceError, kTypeError, kError, kRaised };
  static constexpr auto kStatusNames = std::to_array<std::string_view>(
      {"returned", "empty", "ReferenceError", "TypeError", "Error", "an exception"});

  Status status = Status::kReturned;
  int number = 0;
  NameId object = kNil;
  std::string text = {};
};

// A callback ran. `id` counts the runtime's registrations, tasks or signal handlers, from 0. For
// the last two kinds it is a name: of an observer that has heard, or of a target of `defer`. That
// one reports for itself, in native code, and so its `runtime` means nothing.
struct Callback {
  enum class Kind : uint8_t { kFinalized, kTimer, kAccessEvent, kHandler, kHeard, kFired };
  static constexpr auto kKindNames = std::to_array<std::string_view>(
      {"finalized", "timer", "access-event", "handler", "heard", "fired"});

  RuntimeId runtime;
  Kind kind;
  int id = 0;
};

// Counted from the start of the case.
struct CounterRead {
  RuntimeId runtime;
  Counter counter;
  int value;
};

// Native code has got a value, which `text` describes as offers.h says.
struct Delivery {
  std::string text;
};

// Native code that only retains or releases has had the bridge ask for a Locker.
struct LockerWanted {};

struct UncaughtError {
  std::string message;
};

// The line of a group that runs at the event's place begins or ends, or its nested action does.
struct LineBoundary {
  bool ends;
};

struct Event {
  Place place;
  std::variant<NativeCall, CollectionStarted, Sighting, Reply, Callback, CounterRead, UncaughtError,
               LineBoundary, Delivery, LockerWanted>
      what;
};

// What the bridge says that it holds, less what the executor itself keeps there.
struct RuntimeHoldings {
  int wrappers = 0;
  int pending_releases = 0;
  int states = 0;
  int references = 0;
  // Of dead objects, and of dead blocks and adapters. The next collection must sweep them.
  int unswept_states = 0;
  int unswept_references = 0;
};
struct ProcessHoldings {
  int retains = 0;
  int blocks = 0;
  int adapters = 0;
  int states = 0;
  int fixtures = 0;  // Alive, named or not.
  // A project's code may still hold what earlier cases gave it, and let go of that at any time.
  bool has_leftovers = false;
};

// What a project's code has started and not finished.
struct ProjectActivity {
  bool has_pending_work = false;  // Timers, or background work that is held or waits for something.
  // It uses threads for which no line can wait. The harness then keeps every named object alive.
  bool runs_freely = false;
};

// Answers questions between lines, while every thread is idle.
class Inspector {
 public:
  virtual ~Inspector() = default;

  virtual int RetainCount(NameId alive) = 0;
  virtual RuntimeHoldings Holdings(RuntimeId live) = 0;
  virtual ProcessHoldings Holdings() = 0;

  // Only a bridge that can run a project's code has answers to these.
  virtual ProjectActivity Activity() { return {}; }
  // How many runtimes say that they retain the object.
  virtual std::optional<int> RuntimesRetaining(NameId /*alive*/) { return std::nullopt; }
  // The objects to which pending work leads, or with `by_globals` any variable of the project.
  virtual std::set<NameId> InUseByProject(bool /*by_globals*/) { return {}; }
};

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_OBSERVATIONS_H_
