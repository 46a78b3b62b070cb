// Which lines may race. A case must stay a correct program in every order of a group, so native
// code may only touch what something keeps alive whatever the other lines do.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "fuzzers/case/calls.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

// What a line of a group does to the objects that it names, and so what endangers it.
enum class Access : uint8_t {
  kUses,  // Each must stay alive, or in its variable if the operation takes it from there.
  kGivesUp,
  kChangesOwner,
  kLoadsWeakly,
  kEndsRuntime,
  kNeverInGroups,
};

// It has no default, so that a new operation does not compile until it is listed.
Access AccessOf(const Action& action) {
  using enum Opcode;
  switch (action.opcode) {
    case kRelease:
    case kAutorelease:
      return Access::kGivesUp;
    case kOwn:
    case kDisown:
      return Access::kChangesOwner;
    case kDeref:
    case kLoadWeak:
      return Access::kLoadsWeakly;
    case kTeardown:
    case kTeardownFirst:
      return Access::kEndsRuntime;
    case kNew:
    case kCreate:
    case kWrap:
    case kDrop:
    case kRetain:
    case kSet:
    case kLink:
    case kCall:
    case kPass:
    case kReleaseCounterpart:
    case kWeakMapSet:
    case kWeakSetAdd:
    case kWeakRef:
    case kRegister:
    case kGc:
    case kTurn:
    case kObtain:
    case kCreateExtended:
    case kWrapVia:
    case kSend:
    case kRetainWeakly:
    case kExtend:
    case kGive:
    case kUse:
    case kCreateBlock:
    case kStackBlock:
    case kSpawn:
      return Access::kUses;
    case kSettle:
    case kExpectAlive:
    case kExpectDead:
    case kExpectReleased:
    case kExpectInWeakMap:
    case kExpectCount:
    case kExpectValue:
    case kExpectNoValue:
    case kExpectDiedOn:
    case kCopy:
    case kConstruct:
    case kSubstitute:
    case kReturn:
    case kSetVia:
    case kUnset:
    case kUnlink:
    case kFollow:
    case kFreeze:
    case kWeakMapLink:
    case kWeakMapDelete:
    case kWeakSetDelete:
    case kUnregister:
    case kCallVia:
    case kPassProxy:
    case kReleaseProxy:
    case kAlias:
    case kCallAlias:
    case kUnalias:
    case kTimer:
    case kClearTimer:
    case kPolicy:
    case kWarnings:
    case kOnDealloc:
    case kNativeWeak:
    case kReuseAddresses:
    case kValue:
    case kFoundation:
    case kInsert:
    case kFetch:
    case kBuffer:
    case kStruct:
    case kRead:
    case kShare:
    case kBorrow:
    case kConsult:
    case kGiveBack:
    case kPromise:
    case kResolve:
    case kObserve:
    case kNotify:
    case kUnobserve:
    case kDefer:
    case kOffer:
    case kPassConsumed:
    case kListen:
    case kEmit:
    case kUnlisten:
    case kStartRuntime:
    case kStartWorker:
    case kExercise:
    case kAwait:
    case kNewInstance:
    case kNewExtendedInstance:
    case kCreateInstance:
    case kInvoke:
    case kScript:
    case kMake:
    case kMakeExtended:
    case kTake:
    case kInvokeClass:
    case kHoldWork:
    case kRunWork:
      break;
  }
  return Access::kNeverInGroups;
}

bool GivesUp(const Action& action, NameId name) {
  return AccessOf(action) == Access::kGivesUp && action.arguments[0] == name;
}

bool ChangesOwner(const Action& action) { return AccessOf(action) == Access::kChangesOwner; }

// One line, against the others.
class Conflicts {
 public:
  Conflicts(const World& world, const Frame& line, std::span<const Frame> group)
      : world_(world), line_(line), action_(line.action) {
    for (const Frame& other : group) {
      if (&other != &line) others_.push_back(other);
    }
  }

  std::string Find() const {
    if (AccessOf(action_) == Access::kNeverInGroups)
      return "the model has no rule for it in groups";
    // Two threads that each hold one Locker and want the other would wait for good, by the
    // contract.
    if (line_.is_nested && world_.runtimes.size() > 1) return "there are several runtimes";
    const auto arguments = action_.spec().Arguments();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i].IsName()) continue;
      const std::string_view danger = DangerTo(action_.arguments[i], arguments[i], i);
      if (danger.empty()) continue;
      return fmt::format("another line of the group could {} {}", danger,
                         world_.NameOf(action_.arguments[i]));
    }
    return std::string(WhyAlone());
  }

 private:
  using enum Opcode;

  bool AnyOther(const auto& matches) const { return std::ranges::any_of(others_, matches); }
  static std::function<bool(const Frame&)> Is(Opcode opcode) {
    return [opcode](const Frame& line) { return line.action.opcode == opcode; };
  }

  std::string_view DangerTo(NameId name, const ArgumentSpec& argument, size_t position) const {
    const auto names_it_too = [name](const Frame& other) {
      return other.action.spec().CreatesName() && other.action.arguments[0] == name;
    };
    const auto changes_it_too = [name](const Frame& other) {
      return ChangesOwner(other.action) && other.action.arguments[0] == name;
    };
    if (argument.kind == ArgumentKind::kNewName) return AnyOther(names_it_too) ? "create" : "";
    if (action_.opcode == kGive && MayReplace(name)) return "replace the adapter of";
    if (action_.opcode == kUse && MayChange(name)) return "change what it reads from";
    if (argument.need == Need::kHeld) return MayEmpty(line_.runtime, name) ? "drop" : "";
    if (GivesUp(action_, name)) return SafeOwners(name) > 0 ? "" : "release";
    if (ChangesOwner(action_) && position == 0 && AnyOther(changes_it_too)) return "be changing";
    const bool weakly = AccessOf(action_) == Access::kLoadsWeakly;
    const bool is_runtime = AccessOf(action_) == Access::kEndsRuntime;
    const bool owned = action_.opcode == kDisown && position == 1;
    return weakly || owned || is_runtime || StaysAlive(name) ? "" : "free";
  }

  // A function's block is reused for as long as it lives. Each adapter is a new one, so native code
  // must know whether it has one.
  bool MayReplace(NameId value) const {
    const Object& object = world_.objects[value];
    if (object.shape == Shape::kFunction) return false;
    return object.alive ? SafeOwners(value) <= 0 : AnyOtherOn(line_.runtime, value, kGive);
  }

  // Native code reads a value in several entries, and nothing shows when each came.
  bool MayChange(NameId value) const {
    const Object& object = world_.objects[value];
    return AnyOther([&](const Frame& other) {
      const Opcode opcode = other.action.opcode;
      if (opcode == kReleaseCounterpart) return other.runtime == object.maker;
      if (opcode == kSet && object.data != kNil) return true;  // Other bytes may be the same ones.
      return (opcode == kSet || opcode == kLink) && other.action.arguments[0] == value;
    });
  }

  // A thread that is under no schedule must not be waited for while another is paused.
  std::string_view WhyAlone() const {
    const auto any_runtime = [this](auto matches) {
      return std::ranges::any_of(world_.runtimes,
                                 [&](const auto& entry) { return matches(entry.second); });
    };
    if (action_.opcode == kTurn && any_runtime([](const RuntimeState& runtime) {
          return runtime.phase == RuntimeState::Phase::kClosing;
        })) {
      return "in a group, no turn may finish a teardown";
    }
    if (action_.opcode == kTurn && !world_.deferred.empty())
      return "in a group, no turn may send a deferred message";
    const std::optional<RuntimeId> ended = RuntimeEndedBy(action_);
    if (!ended) return {};
    const bool inside = action_.arguments[action_.opcode == kTeardown ? 1 : 0] != 0;
    if (world_.spawned > 0 || AnyOther(Is(kSpawn))) {
      if (AnyOther(std::not_fn(Is(kSpawn))))
        return "in a group, only `spawn` races with the end of a spawned worker";
    }
    if (line_.place.thread == Thread::kWorker) {
      const bool is_free = !AnyOther([](const Frame& other) {
        return other.place.thread == Thread::kWorker || other.action.opcode == kTurn;
      });
      return is_free ? "" : "in a group, no turn and no other worker meets a worker that closes";
    }
    if (inside || line_.place.thread != Thread::kMain) {
      return "in a group, only native code on main tears down";
    }
    const bool ends_worker = any_runtime([&](const RuntimeState& runtime) {
      return runtime.is_worker() && runtime.live() &&
             (runtime.id == *ended || *ended == kFirstRuntime);
    });
    return ends_worker ? "in a group, a worker only closes itself" : "";
  }

  int SafeOwners(NameId name) const {
    const auto releases = std::ranges::count_if(
        others_, [name](const Frame& other) { return GivesUp(other.action, name); });
    return world_.objects[name].direct_owners - static_cast<int>(releases);
  }

  bool AnyOtherOn(RuntimeId runtime, NameId name, Opcode opcode) const {
    return AnyOther([&](const Frame& other) {
      return other.runtime == runtime && other.action.opcode == opcode &&
             other.action.arguments[0] == name;
    });
  }

  bool MayEmpty(RuntimeId runtime, NameId name) const {
    return AnyOtherOn(runtime, name, kDrop) || AnyOtherOn(runtime, name, kDeref);
  }

  bool StaysAlive(NameId name) const {
    return SafeOwners(name) > 0 || std::ranges::any_of(world_.runtimes, [&](const auto& entry) {
             return KeepsRetaining(entry.second, name);
           });
  }

  bool KeepsRetaining(const RuntimeState& runtime, NameId name) const {
    const auto found = runtime.bindings.find(name);
    if (found == runtime.bindings.end() || found->second.holds.Has(Hold::kNone)) return false;
    if (AnyOther([&](const Frame& other) { return RuntimeEndedBy(other.action) == runtime.id; })) {
      return false;
    }
    const Binding& binding = found->second;
    if (binding.holds == kOnlyWrapped && binding.variable == binding.wrapper &&
        !MayEmpty(runtime.id, name) && !AnyOtherOn(runtime.id, name, kReleaseCounterpart)) {
      return true;
    }
    // Any script may meet a collection, but a home-bound object is only released at home.
    // Under a collector option, so may the override that a -dealloc reaches.
    const bool home_bound = binding.holds == kOnlyQueued || binding.home_bound == Truth::kYes;
    return home_bound && !AnyOther([&](const Frame& other) {
             const Opcode opcode = other.action.opcode;
             return other.place == runtime.home &&
                    (world_.stressed || IsScript(other.action) || opcode == kTurn ||
                     opcode == kSend || opcode == kUse);
           });
  }

  const World& world_;
  const Frame& line_;
  const Action& action_;
  std::vector<Frame> others_;
};

}  // namespace

std::optional<RuntimeId> RuntimeEndedBy(const Action& action) {
  if (action.opcode == Opcode::kTeardown) return action.arguments[0];
  if (action.opcode == Opcode::kTeardownFirst) return kFirstRuntime;
  return std::nullopt;
}

std::string WhyNotTogether(const World& world, std::span<const Frame> lines) {
  if (!world.Has(Capability::kSchedulePoints)) {
    return Lacks(Capability::kSchedulePoints);
  }
  if (std::ranges::any_of(lines, IsCall, &Frame::action)) return WhyCallsConflict(world, lines);
  for (const Frame& line : lines) {
    std::string reason = Conflicts(world, line, lines).Find();
    if (reason.empty()) continue;
    return &line == &lines.back()
               ? reason
               : fmt::format("`{}` would not be safe beside it", line.action.spec().keyword);
  }
  return {};
}

}  // namespace bridgefuzz
