#include <fmt/format.h>

#include <algorithm>

#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

constexpr int kMaxLiveRuntimes = 8;

// Each requirement returns whether it holds, and records the reason if it does not.
class Requirements {
 public:
  Requirements(const World& world, const Frame& frame)
      : world_(world),
        frame_(frame),
        action_(frame.action),
        x_(action_.arguments[0]),
        y_(action_.arguments[1]) {}

  std::string FirstUnmet() && {
    const CapabilitySet lacking = NeedsOf(action_, frame_.place.thread) - world_.capabilities;
    if (!lacking.empty()) return Lacks(lacking.First());
    if (action_.spec().traits.Has(Trait::kAssertion)) return {};
    if (Addressed() && Named() && Particular() && world_.has_project) {
      return WhyProjectSkips(world_, frame_);
    }
    return std::move(reason_);
  }

 private:
  using enum Opcode;

  bool Require(bool holds, std::string_view reason) {
    if (!holds) reason_ = reason;
    return holds;
  }
  bool Require(bool holds, NameId name, std::string_view reason) {
    if (!holds) reason_ = fmt::format("{} {}", world_.NameOf(name), reason);
    return holds;
  }

  bool Unless(std::string_view reason) { return Require(reason.empty(), reason); }

  const Object& ObjectOf(NameId name) const { return world_.objects[name]; }
  const RuntimeState& runtime() const { return world_.runtimes.at(frame_.runtime); }
  const Binding& BindingOf(NameId name) const {
    static const Binding kUnbound;
    const auto found = runtime().bindings.find(name);
    return found == runtime().bindings.end() ? kUnbound : found->second;
  }
  const Node& HeldNode(NameId name) const { return runtime().nodes[BindingOf(name).variable]; }

  // A worker's loop runs freely, so its runtime is entered on its own thread only.
  bool Addressed() {
    if (!Require(world_.runtimes.contains(frame_.runtime), "its runtime has not started")) {
      return false;
    }
    const bool in_script = action_.spec().traits.Has(Trait::kAddressable);
    if (!in_script && !runtime().is_worker()) return true;
    return Require(runtime().live(), "its runtime has ended") &&
           (!runtime().is_worker() ||
            (Require(world_.IsLive(kFirstRuntime), "the worker's parent is ending") &&
             Require(!in_script || frame_.place == runtime().home, "not on the worker's thread")));
  }

  bool Exists(NameId name) const {
    return ObjectOf(name).shape != Shape::kUncreated || world_.runtimes.contains(name);
  }

  bool Named() {
    const auto arguments = action_.spec().Arguments();
    for (size_t i = 0; i < arguments.size(); ++i) {
      const NameId name = action_.arguments[i];
      if (arguments[i].kind == ArgumentKind::kNewName) {
        if (!Require(!Exists(name), name, "was created before")) return false;
      } else if (arguments[i].kind == ArgumentKind::kName) {
        if (!Require(Exists(name), name, "has not been created")) return false;
        if (arguments[i].need == Need::kHeld && !Held(name)) return false;
      }
    }
    return true;
  }

  bool Held(NameId name) {
    return Require(BindingOf(name).variable != kNoNode, name, "is not in its variable") &&
           (action_.opcode == kDrop || Defined(runtime(), BindingOf(name).variable));
  }
  // Unless the bridge says what a released wrapper does, to use one is the case's own bug.
  bool Defined(const RuntimeState& owner, NodeId id) {
    if (id == kNoNode || world_.Has(Capability::kReleasedAccess)) return true;
    const Node& node = owner.nodes[id];
    const Binding& binding = owner.bindings.at(node.name);
    const bool finalized = world_.Resurrects() && node.exists != Truth::kNo &&
                           (binding.wrapper == id ? binding.holds != kOnlyWrapped
                                                  : node.release == Node::Release::kCollected);
    return Require(!finalized && node.release != Node::Release::kExplicit, node.name,
                   "may be released");
  }
  bool ShowsDefinedLink() {
    if (!world_.IsLive(ObjectOf(x_).maker)) return true;
    const RuntimeState& maker = world_.runtimes.at(ObjectOf(x_).maker);
    return Defined(maker, maker.nodes[maker.bindings.at(x_).value].facts.link);
  }
  bool CanComeBack() {
    return MadeHere(x_) &&
           Require(ObjectOf(x_).shape != Shape::kFunction || world_.Has(Capability::kBlocks),
                   Lacks(Capability::kBlocks));
  }
  bool Alive(NameId name) {
    const bool is_value = IsValue(ObjectOf(name).shape);
    return Require(ObjectOf(name).alive, name, is_value ? "has no native owner" : "is dead");
  }
  bool Usable(NameId name) {
    return Require(HeldNode(name).release == Node::Release::kNone, name, "is released");
  }
  bool Specified(NameId name) {
    return Require(!HeldNode(name).unspecified, name, "is a released canary wrapper");
  }
  bool Extended(NameId name) { return Require(ObjectOf(name).extended(), name, "is not extended"); }
  bool MadeHere(NameId name) {
    return Require(ObjectOf(name).maker == frame_.runtime, name, "belongs to another runtime");
  }
  bool Is(NameId name, Shape shape, std::string_view reason) {
    return Require(ObjectOf(name).shape == shape, name, reason);
  }
  bool Owns(bool wanted) {
    return Require(ObjectOf(x_).owned.contains(y_) == wanted, x_,
                   wanted ? "does not own it" : "owns it already");
  }
  bool CanOwn() {
    return Require(ObjectOf(x_).shape != Shape::kNativeData, x_, "cannot own objects") &&
           Owns(false);
  }
  bool NotInWorker() { return Require(!runtime().is_worker(), "not done in a worker"); }
  // A worker's loop runs freely, so its callback could come after the line has ended.
  bool CanRunLater() { return action_.Running() == 0 || NotInWorker(); }
  bool FirstIsLive() { return Require(world_.IsLive(kFirstRuntime), "the first runtime ended"); }
  // With the collector running freely, so would the releases of a thread that runs freely.
  bool Unstressed() { return Require(!world_.stressed, "not done under a collector option"); }

  bool HasRoomForRuntime() {
    const auto live = std::ranges::count_if(world_.runtimes,
                                            [](const auto& entry) { return entry.second.live(); });
    return Require(live < kMaxLiveRuntimes, "too many runtimes are running");
  }

  bool HasNoWorker() {
    return Require(std::ranges::none_of(world_.runtimes,
                                        [](const auto& entry) {
                                          return entry.second.is_worker() && entry.second.live();
                                        }),
                   "a worker keeps the loop busy");
  }

  bool CanPost(TimerKind kind) {
    // A run loop may leave a timer for its next pass if that was added during this one.
    if (kind == TimerKind::kRunLoop)
      return Require(world_.frames.empty(), "not done as a nested action");
    return kind == TimerKind::kTimeout || NotInWorker();
  }

  bool Follows() {
    const Facts facts = runtime().FactsOf(BindingOf(x_).variable);
    const NodeId target = action_.arguments[2] == 0 ? facts.link : facts.weak_link;
    return Require(target != kNoNode && runtime().nodes[target].name == y_, x_,
                   "does not lead to it") &&
           Defined(runtime(), target);
  }

  // It has no default, so that a new operation does not compile until it is listed.
  bool Particular() {
    switch (action_.opcode) {
      case kWrap:
        return Alive(x_) && (!IsValue(ObjectOf(x_).shape) || CanComeBack());
      case kWrapVia:
      case kSubstitute:
      case kRetain:
      case kRetainWeakly:
      case kNativeWeak:
      case kOnDealloc:
      case kEmit:
      case kUnlisten:
        return Alive(x_);
      case kUse:
        return Alive(x_) && ShowsDefinedLink();
      case kRelease:
      case kAutorelease:
        return Require(ObjectOf(x_).direct_owners > 0, x_, "is not retained by the case");
      case kOwn:
        return Alive(x_) && Alive(y_) && CanOwn();
      case kInsert:
        return Usable(x_) && Usable(y_) && CanOwn();
      case kDisown:
        return Alive(x_) && Owns(true);
      case kFetch:
        return Usable(x_) && Owns(true);
      case kCall:
      case kPass:
        return action_.Running() == 0 ||
               (Usable(x_) && Require(action_.opcode == kPass || IsNativeObject(ObjectOf(x_).shape),
                                      x_, "has no method that could run it"));
      case kCopy:
        // Its override would make a wrapper in the runtime of its class, which may have ended.
        return Usable(x_) && (!ObjectOf(x_).overrides_init || MadeHere(x_));
      case kPassConsumed:
      case kListen:
        return Usable(x_);
      case kDeref:
        return Require(BindingOf(x_).weak_target != kNoNode, x_, "has no WeakRef") &&
               Defined(runtime(), BindingOf(x_).weak_target);
      case kFollow:
        return Specified(x_) && Follows();
      case kUnregister:
      case kWeakMapDelete:
      case kWeakSetDelete:
        return Specified(x_);
      case kFreeze:
        return Require(HeldNode(x_).mirrored, x_, "is not a canary wrapper");
      case kAlias:
        return action_.As<AliasKind>(1) == AliasKind::kProxy ||
               (Extended(x_) && MadeHere(x_) && Usable(x_));
      case kCallAlias:
      case kUnalias:
        return Require(BindingOf(x_).alias != kNoNode, x_, "has no alias") &&
               (action_.opcode == kUnalias || Defined(runtime(), BindingOf(x_).alias));
      case kSend:
        return Alive(x_) && Extended(x_);
      case kReturn:
        return Alive(y_) && Extended(y_) && MadeHere(y_);
      case kLoadWeak:
        return Require(ObjectOf(x_).has_native_weak, x_, "has no native weak reference");
      case kTimer:
        return CanPost(action_.As<TimerKind>(1)) && CanRunLater();
      case kRegister:
        return CanRunLater();
      case kBorrow:
        return Alive(x_) &&
               Require(ObjectOf(x_).maker != frame_.runtime, x_, "is this runtime's own") &&
               Require(world_.IsLive(ObjectOf(x_).maker), x_, "has outlived its runtime");
      case kConsult:
      case kGiveBack:
        return Require(BindingOf(x_).borrowed, x_, "has not been borrowed");
      case kOffer:
        return Usable(x_) && Unless(WhyNotOffered(action_));
      case kObserve:
        return Usable(x_) &&
               (action_.As<ObserveWay>(2) == ObserveWay::kBlock || (Usable(y_) && Extended(y_))) &&
               Unless(WhyAppSkips(world_, frame_));
      case kNotify:
        return Alive(x_);
      case kDefer:
        return Usable(x_) && NotInWorker() && Unless(WhyAppSkips(world_, frame_));
      case kResolve:
      case kUnobserve:
        return Unless(WhyAppSkips(world_, frame_));
      case kBuffer:
      case kShare:
        return Is(x_, Shape::kNativeData, "is not data") && Usable(x_) && NotInWorker();
      case kPolicy:
      case kWarnings:
      case kTeardownFirst:
        return FirstIsLive();
      case kAwait:
        return FirstIsLive() && Unstressed() && HasNoWorker();
      case kStartRuntime:
        return HasRoomForRuntime();
      case kStartWorker:
        return FirstIsLive() && Unstressed() && HasRoomForRuntime();
      case kSpawn:
        return Require(world_.spawned < kMaxLiveRuntimes, "too many workers have been spawned");
      case kTeardown:
        return Require(world_.IsLive(x_), x_, "has ended") &&
               (!world_.runtimes.at(x_).is_worker() || FirstIsLive());
      case kNew:
      case kCreate:
      case kDrop:
      case kSet:
      case kLink:
      case kReleaseCounterpart:
      case kWeakMapSet:
      case kWeakSetAdd:
      case kWeakRef:
      case kGc:
      case kTurn:
      case kSettle:
      case kExpectAlive:
      case kExpectDead:
      case kExpectReleased:
      case kExpectInWeakMap:
      case kExpectCount:
      case kExpectValue:
      case kExpectNoValue:
      case kExpectDiedOn:
      case kObtain:
      case kConstruct:
      case kCreateExtended:
      case kSetVia:
      case kUnset:
      case kUnlink:
      case kWeakMapLink:
      case kCallVia:
      case kPassProxy:
      case kReleaseProxy:
      case kClearTimer:
      case kReuseAddresses:
      case kValue:
      case kGive:
      case kCreateBlock:
      case kStackBlock:
      case kFoundation:
      case kStruct:
      case kRead:
      case kPromise:
      case kExtend:
      case kExercise:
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
    return true;
  }

  const World& world_;
  const Frame& frame_;
  const Action& action_;
  // The first two arguments, where they are names.
  const NameId x_;
  const NameId y_;
  std::string reason_;
};

}  // namespace

std::string WhySkipped(const World& world, const Frame& frame) {
  return Requirements(world, frame).FirstUnmet();
}

}  // namespace bridgefuzz
