#ifndef BRIDGES_BRIDGE_H_
#define BRIDGES_BRIDGE_H_

// A bridge under test, as the executor sees it. A bridge carries lines out and reports what it saw;
// it judges nothing. Only names, numbers and text cross this interface, so the other side may be in
// another process.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fuzzers/case/contract.h"
#include "fuzzers/case/mode.h"
#include "fuzzers/model/observations.h"
#include "fuzzers/model/world.h"

namespace bridgefuzz {

// A place in a project's code.
struct Site {
  std::string function;   // Empty if there is none.
  std::string location;   // "Sources/Cache.m:42:3"
  bool by_block = false;  // The call came from copying a block to the heap, or from freeing it.
};

// All but the first are empty unless the run is traced.
struct TracedEvent {
  Event event;
  std::string js_stack = {};
  Site site = {};                         // The innermost caller in a project's code.
  std::vector<CodeAddress> callers = {};  // Of a NativeCall, innermost first.
};

// The bridge's side of one run of one case. The executor asks only for what the contract's
// capabilities allow. Outside Race(), one thread at a time uses it.
class BridgeRun : public Inspector {
 public:
  enum class Until : uint8_t { kNoTaskIsReady, kIdle };
  enum class Ending : uint8_t {
    kWarm,     // The first runtime is as it was before the case, and may serve the next.
    kSpent,    // The case passed, but the next needs a new runtime.
    kFailed,   // It failed or was abandoned. Objects may be left, with any counts.
    kCorrupt,  // The bridge may hold freed objects. No case will follow.
  };

  // What the first runtime says of itself: "rooted/all".
  virtual std::string ReportedMode() const = 0;

  // Calls `work`, and returns when it has. What `work` performs happens at `place`. It may be
  // called from within `work`, for the same place.
  virtual void RunAt(Place place, const std::function<void()>& work) = 0;

  // Any action but `settle`. A script's is one job. `turn` runs the tasks that are ready, and
  // `await` only starts its work.
  virtual void Perform(const Action& action, RuntimeId runtime) = 0;

  // Runs the main event loop, also for what a project's background work posts to it meanwhile.
  virtual void Turn(Until until) = 0;
  // Reports how the work of an `await` ended, as a Reply.
  virtual void ConcludeAwait() = 0;

  // Needs Capability::kSchedulePoints. Calls `perform` for each line at its place, between two
  // LineBoundary events, interleaved as `schedule` says. After `on_deadlock` it never returns.
  virtual Interleaving Race(std::span<const Frame> lines, const Schedule& schedule,
                            const std::function<void(const Frame&)>& perform,
                            std::function<void(const Failure&)> on_deadlock) = 0;

  // From a line of a race: calls `perform`, which is its nested action, between two LineBoundary
  // events.
  virtual void RaceNested(const std::function<void()>& perform) { perform(); }

  // Waits for what a line has left running: a project's background work, and workers that end.
  virtual void AwaitStragglers() = 0;

  // Needs Capability::kCounters. Reports a CounterRead for each counter that has moved. Returns
  // false if a collection began meanwhile, and so may have moved more.
  virtual bool ReadCounters(RuntimeId live) = 0;

  // All since the last call, in the order in which they happened.
  virtual std::vector<TracedEvent> TakeEvents() = 0;

  // In a traced run, the method or script that was given the oldest JavaScript value still alive.
  virtual std::string KeeperOfValues() { return {}; }

  // The last call. Every thread is idle when it returns, unless it says that no case may follow.
  virtual bool End(Ending ending) = 0;
};

// Used on the main thread, for one run at a time.
class Bridge {
 public:
  struct RunSetup {
    Mode mode;
    const World& world;  // What each name stands for. It outlives the run.
    bool traced;
    // Called where a line's nested action is due, within the call that caused that. It may perform
    // the action, and returns whether it did.
    std::function<bool(HookKey key, Place place)> on_hook;
    // In a traced run, a script calls it between the steps of a compound line.
    std::function<void(const std::string& progress, Place place)> on_progress = {};
    std::optional<NthCall> stop_at = {};  // For a debugger.
  };

  virtual ~Bridge() = default;

  virtual Contract ContractOf(Mode mode) const = 0;

  // Comes before each Begin(), for what may take longer than a line may. Throws InputError if the
  // bridge cannot be used as it was described.
  virtual void Prepare(Mode /*mode*/) {}

  // The run's first runtime may be warm from an earlier run, but holds nothing of it.
  virtual std::unique_ptr<BridgeRun> Begin(RunSetup setup) = 0;

  // Ends the warm runtimes; the next run starts its own.
  virtual void EndRuntimes() = 0;

  // Of a bridge in another process: the edges of its code that the last run reached, and, for the
  // watchdog's thread, the stacks of its threads.
  virtual std::vector<uint32_t> OutsideEdges() const { return {}; }
  virtual std::string OutsideStacks() { return {}; }
};

}  // namespace bridgefuzz

#endif  // BRIDGES_BRIDGE_H_
