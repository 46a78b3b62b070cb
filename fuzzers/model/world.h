#ifndef FUZZERS_MODEL_WORLD_H_
#define FUZZERS_MODEL_WORLD_H_

// What the model believes. Where the contract leaves the bridge a choice, it keeps every
// possibility, and later observations narrow them.

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/catalog.h"
#include "fuzzers/case/contract.h"
#include "fuzzers/case/enum_set.h"
#include "fuzzers/case/outcome.h"
#include "fuzzers/model/observations.h"

namespace bridgefuzz {

enum class Truth : uint8_t { kNo, kMaybe, kYes };

// The latest thing that happened to an object. Signatures name it, to tell bugs apart.
enum class Cause : uint8_t {
  kUse,
  kConstruction,
  kFirstWrap,
  kRewrap,
  kTakeOver,
  kCollection,
  kExplicitRelease,
  kDrain,
  kTeardown,
};

// What the bridge does with one object in one runtime. It has a retain unless this is kNone.
enum class Hold : uint8_t { kNone, kWrapped, kQueued };
using Holds = EnumSet<Hold>;
inline constexpr Holds kOnlyNone = {Hold::kNone};
inline constexpr Holds kOnlyWrapped = {Hold::kWrapped};
inline constexpr Holds kOnlyQueued = {Hold::kQueued};

struct Range {
  void Add(bool certain, bool possible, int times = 1) {
    low += certain ? times : 0;
    high += possible ? times : 0;
  }

  int low = 0;
  int high = 0;
};

// An index into RuntimeState::nodes.
using NodeId = int32_t;
inline constexpr NodeId kNoNode = -1;

// What scripts have attached to a JavaScript object.
struct Facts {
  bool HasProperties() const { return value || link != kNoNode; }
  bool HasEntries() const { return in_weak_map || in_weak_set; }

  std::optional<int> value = {};
  bool hidden = false;
  NodeId link = kNoNode;
  bool in_weak_map = false;
  bool in_weak_set = false;
  NodeId weak_link = kNoNode;  // Its value in the WeakMap.
};

// An object on a JavaScript heap: a wrapper, a value, a view, or a canary state with its key.
struct Node {
  enum class Release : uint8_t { kNone, kCollected, kExplicit, kDeallocated };

  NameId name = 0;
  int serial = 0;
  Truth exists = Truth::kYes;
  Release release = Release::kNone;
  bool reported = false;  // Its one releasednativeaccess event has been sent.
  bool mirrored = false;  // A canary wrapper, whose facts are those of the state.
  // A released canary wrapper. The contract does not say what it shows, or what it keeps alive.
  bool unspecified = false;
  std::vector<NodeId> possible_links = {};
  Facts facts = {};
};

// One name in one runtime.
struct Binding {
  Holds holds = kOnlyNone;   // Changed by RuntimeState::SetHolds() alone.
  NodeId wrapper = kNoNode;  // Valid exactly while `holds` has kWrapped.
  // Earlier wrappers that may still have their retains, where the promises allow that. kNoNode is
  // one that has died, and whose release is due by the next turn.
  std::vector<NodeId> others = {};
  Truth home_bound = Truth::kNo;
  int retired_in_line = -1;
  Truth rooted = Truth::kMaybe;  // At the last exact collection.

  NodeId variable = kNoNode;
  NodeId alias = kNoNode;  // The target of a Proxy, or the receiver of a `super`.
  NodeId value = kNoNode;  // The node of a value or a view.
  NodeId state = kNoNode;
  bool may_have_state = false;
  NodeId weak_target = kNoNode;  // Of its WeakRef.
  bool borrowed = false;
};

struct Registration {
  NodeId target;
  bool delivered = false;
  bool cancelled = false;
};

// A function that holds `node` until it has run: a task, or what a settled promise goes on with.
struct Timer {
  enum class Due : uint8_t { kInOrder, kByNextTurn, kInThisLine };

  int id;
  NameId name;
  NodeId node;
  bool clearable;
  Place place;
  Due due = Due::kInOrder;
};

// Code that waits for a promise, and holds `node`.
struct Continuation {
  NameId name;
  NodeId node;
  bool home_bound;  // The promise was constructed on its runtime's thread.
};

// `observer` hears whenever `subject` is notified. A block of `runtime` holds `node`.
struct Observation {
  NameId subject;
  NameId observer;
  ObserveWay way;
  RuntimeId runtime;
  NodeId node;
};

// A script of `runtime` that the current line must reach.
struct Hearing {
  RuntimeId runtime;
  NameId observer;
  bool by_block = false;
};

// A function that is connected to the signal of `source`, and holds `node`.
struct Handler {
  int id;
  NameId source;
  NodeId node;
  bool connected = true;  // If not, the bridge may not have noticed yet.
  // It lasts while native code owns its source, or scripts reach that. After a collection at which
  // neither held, it may be gone.
  bool certain = true;
  bool called = false;  // By the latest `emit`.
};

// The counter must be at least `low` in all. It may be `room` above the last reading.
struct CounterBounds {
  int low = 0;
  int room = 0;
  int checked = 0;
  int read = 0;
};

struct StateLossCandidate {
  NameId name;
  bool certain;
};

struct RuntimeState {
  // kClosing refuses entries, and is torn down at the next turn.
  enum class Phase : uint8_t { kLive, kClosing, kGone };

  bool live() const { return phase == Phase::kLive; }
  bool is_worker() const { return home.thread == Thread::kWorker; }
  // An embedder cannot reach the runtime of a worker.
  bool inspectable() const { return live() && !is_worker(); }
  CounterBounds& operator[](Counter counter) { return counters[static_cast<size_t>(counter)]; }
  void Count(Counter counter, Truth happened = Truth::kYes);
  void SetHolds(Binding& binding, Holds holds);

  // What a node shows. A mirrored one shows its state, and any weak entries of its own.
  Facts FactsOf(NodeId node) const;
  NodeId Add(Node node);

  RuntimeId id = kFirstRuntime;
  Place home = {};
  Phase phase = Phase::kLive;
  std::map<NameId, Binding> bindings = {};
  Range wrappers = {};  // This and the next are sums over `bindings`, and over what was borrowed.
  Range queued = {};
  std::deque<Node> nodes = {};
  int stray_collection_line = -1;  // The last in which it collected without being asked.
  int last_serial = 0;
  // Serials below `last_serial` that have not been reported yet. A -dealloc can report a newer
  // wrapper between a script's numbering of a wrapper and its report.
  std::set<int> late_serials = {};
  std::vector<Registration> registrations = {};
  std::deque<Timer> timers = {};  // In the order posted.
  int timers_posted = 0;
  std::vector<Continuation> continuations = {};
  std::vector<Handler> handlers = {};
  int handlers_made = 0;
  int access_events_due = 0;
  std::array<CounterBounds, kCounterNames.size()> counters = {};
  std::vector<StateLossCandidate> candidates = {};
  std::array<int, 2> full_collection_lines = {};  // The last but one, and the last.
  int states_to_sweep = 0;  // At most: those whose objects have died since an exact collection.
  int collections_in_a_row = 0;  // Forced full ones, since anything could have become garbage.
  int borrowings = 0;            // Each may have left a wrapper that has no binding.
  // So may each receiver that an overridden `init` has given up: the first are those that no exact
  // collection has met yet, and the second those whose release may still be queued.
  int discarded_receivers = 0;
  int discarded_releases = 0;
  bool has_strangers = false;         // Scripts have made wrappers that the case has no name for.
  std::vector<NodeId> captured = {};  // What a project's code may be holding in JavaScript.
  bool events_unsure = false;         // That code has used a released wrapper; which is unknown.
};

// One name, on the native side. A value is there while native code owns its block or adapter.
struct Object {
  int Owners() const { return direct_owners + owning_objects; }
  bool extended() const { return kind != ObjectClass::kPlain; }

  Shape shape = Shape::kUncreated;
  bool alive = false;
  ObjectClass kind = ObjectClass::kPlain;
  RuntimeId maker = kFirstRuntime;  // The runtime of its class, or of the value or view.
  int direct_owners = 0;
  int owning_objects = 0;
  int owned_since_line = 0;
  bool release_unnoticed = false;  // The bridge may think it owned until the next turn.
  std::set<NameId> owned = {};
  Cause cause = Cause::kUse;
  int count = 0;  // As last read.
  std::optional<Place> died_on = {};
  bool has_hook = false;
  bool overrides_init = false;
  bool has_native_weak = false;
  int contents = 0;    // Of data, bytes or a struct; see World::ContentsOf().
  int borrowings = 0;  // Each may keep a block or an adapter of the value until the case closes.

  std::optional<int32_t> cls = {};  // An index into Catalog::classes.
  // A project's code may retain it. How often is read off its count as each line ends, and holds
  // until that code can run again.
  bool entrusted = false;
  Range project_retains = {};
  bool keeps = false;                // It may be holding what it was given.
  std::set<NameId> ever_held = {};   // In any way. Only in a case with a project's lines.
  bool in_typed_collection = false;  // That a project's code may read at any time.
  const Routine* origin = nullptr;   // What gave it to the case, unless that was `init`.

  std::vector<NameId> buffers = {};  // Of data.
  NameId data = kNil;                // Of a buffer, or of bytes that `share` made.
  Truth retains_data = Truth::kNo;
};

// A line after which one of two objects may hold the other. They may be the same.
struct Tie {
  NameId holder;
  NameId held;
  bool either_way = false;  // It may also be the other way round.
  bool is_result = false;   // `held` came out of `holder`, and was not given to it.
};

// What a case has had a project's code do.
struct ProjectState {
  std::vector<Tie> ties = {};
  bool holds_work = false;          // Between `hold-work` and `run-work`.
  bool reaches_script = false;      // That code has been given something that runs JavaScript.
  bool may_use_globals = false;     // To keep what it was given.
  bool class_keeps_values = false;  // A class method may have kept a block or an adapter.
  bool runs_freely = false;
  // The line whose exception has left the rest of the case undefined.
  std::optional<Action> abandoned_by = {};
  bool has_leaked = false;  // The failure is of something that remains after the case has closed.
  bool has_survivors = false;  // The case has closed, and left that code some objects by right.
};

// An operation in progress. One that runs another makes a stack of them.
struct Frame {
  Action action;
  RuntimeId runtime;
  Place place;
  bool answered = false;  // The reply or sighting that it must bring has come.
  bool collected = false;
  bool was_released = false;  // Its wrapper, as it began.
  bool reached_override = false;
  bool reentered = false;  // Its nested action has begun.
  bool is_nested = false;  // Set only in a group, where it counts as one more line.
  std::vector<std::string> deliveries = {};
};

// What the other lines of a group do while the current one runs. Where nothing shows which of two
// steps came first, the model allows for both orders.
struct Overlap {
  // What they retain or release, each with how many of its present owners may not last.
  std::map<NameId, int> doubtful;
  std::set<NameId> dying;
  std::set<RuntimeId> ending;
  std::set<RuntimeId> ended;  // At any time since the current line began.
  bool turning = false;
};

struct World {
  World(const Case& input, const Contract& contract);

  const std::string& NameOf(NameId name) const { return input.names[name].text; }
  // For what the bridge or a script reported, which may be anything.
  std::string Describe(NameId found) const;
  // How the bridge keeps the state of the objects in its scope.
  bool Resurrects() const { return promises.keeping == Promises::Keeping::kByResurrection; }
  bool Roots() const { return promises.keeping == Promises::Keeping::kByRooting; }
  bool Mirrors() const { return promises.keeping == Promises::Keeping::kByMirroring; }
  bool Has(Capability capability) const { return capabilities.Has(capability); }
  bool InScope(NameId name) const;
  bool IsLive(RuntimeId id) const;
  bool MustAdmit(RuntimeId id) const { return IsLive(id) && !overlap.ending.contains(id); }
  // Whether a collection that no line asked for may have taken the object before native code could
  // hand it to the action's script. Its death has then been checked on its own.
  bool LostOnItsWay(const Action& fetch) const;
  int& ContentsOf(NameId name) {
    return objects[objects[name].data == kNil ? name : objects[name].data].contents;
  }
  RuntimeState& RuntimeOf(const Frame& frame) { return runtimes.at(frame.runtime); }

  // Has the count of `name` checked when the line ends.
  void Touch(NameId name) { touched.insert(name); }
  void Touch(NameId name, Cause cause);
  void AddOwners(NameId name, int direct, int objects);

  // Keeps the first failure. The signature is `rule`, then the kind and cause of `about`. Where
  // collections go unseen the cause is a guess, so a wrong count names its operation instead.
  struct Verdict {
    Check check;
    std::string_view rule;
    std::string title;
    std::optional<NameId> about = {};
    std::string expected = {};
    // Whether the signature tells apart the ways in which the wrapper was made or last used.
    bool by_crossing = true;
  };
  void Fail(Verdict verdict);

  const Case& input;
  const CapabilitySet capabilities;
  const Promises promises;
  const bool has_project;  // Some line is about a project's classes or scripts.
  const bool stressed;     // V8 collects when it likes, and not all at once.
  std::vector<Object> objects;
  std::map<RuntimeId, RuntimeState> runtimes;
  std::vector<Frame> frames;
  bool throws_on_released = false;
  bool warnings = true;
  int posted_blocks = 0;  // Functions that wait for the main thread.
  std::vector<Observation> observations;
  std::multiset<NameId> deferred;  // Foundation owns each until its message is sent.
  int live_functions = 0;
  int live_adapters = 0;
  bool has_strangers = false;
  int spawned = 0;   // Workers that have no name, and whose threads run freely.
  int progress = 0;  // Releases, retirements and callbacks so far.
  ProjectState project;

  // Of the current line.
  int line = 0;
  Place place;
  Action action;                  // The latest to begin.
  bool waited = false;            // Some action was a collection or a turn.
  std::map<NameId, Action> uses;  // The latest action that named each.
  std::set<NameId> touched;
  std::set<NameId> loans_due;
  std::vector<Hearing> hearings_due;
  bool met_stray_collection = false;
  bool ends_worker = false;
  // Workers that end with their parent, but may still admit scripts for a part of the line.
  std::set<RuntimeId> lingering;
  bool in_turn = false;  // Of the main thread.
  const Routine* project_call = nullptr;
  Overlap overlap;

  std::optional<Failure> failure;
  std::optional<NameId> failed_object;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_WORLD_H_
