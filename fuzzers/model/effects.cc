#include <algorithm>
#include <limits>
#include <utility>

#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

class Effects {
 public:
  Effects(World& world, Frame& frame)
      : world_(world),
        frame_(frame),
        action_(frame.action),
        runtime_(world.RuntimeOf(frame)),
        x_(action_.arguments[0]),
        y_(action_.arguments[1]) {}

  void Apply() {
    const auto arguments = action_.spec().Arguments();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].IsName()) world_.Touch(action_.arguments[i]);
      // A wrapper is strong again whenever it crosses the bridge.
      if (world_.Roots()) runtime_.Count(Counter::kPromotions, Truth::kMaybe);
    }
    Particular();
    if (world_.has_project) ApplyProjectEffects(world_, frame_);
  }

 private:
  using enum Opcode;

  // It has no default, so that a new operation does not compile until it is listed.
  void Particular() {
    switch (action_.opcode) {
      case kNew:
        return MakeFixture(action_.As<ObjectClass>(1));
      case kObtain:
        MakeFixture(action_.As<ObjectClass>(2));
        return AllowForEarlierCrossings();
      case kConstruct:
      case kSubstitute:
        return Construct(Construction::Of(action_));
      case kCopy:
        Make(y_, Shape::kFixture, world_.objects[x_].kind).maker = world_.objects[x_].maker;
        world_.objects[y_].overrides_init = world_.objects[x_].overrides_init;
        return;
      case kCreate:
        return MakeOwned(Shape::kFixture);
      case kCreateExtended:
        return MakeOwned(Shape::kFixture, ClassCreatedBy(action_));
      case kNewInstance:
        Make(x_, Shape::kInstance).cls = action_.arguments[1];
        return;
      case kNewExtendedInstance:
        Make(x_, Shape::kInstance, ObjectClass::kExtended).cls = action_.arguments[2];
        return AdmitStrangers();
      case kMake:
        Make(x_, Shape::kInstance).cls = action_.arguments[1];
        return AdmitStrangers();
      case kMakeExtended:
        Make(x_, Shape::kInstance, ObjectClass::kExtended).cls = action_.arguments[1];
        return AdmitStrangers();
      case kTake:
        Make(x_, Shape::kInstance).cls = RoutineOf(world_, action_)->result;
        return AdmitStrangers();
      case kCreateInstance:
        world_.objects[x_].cls = action_.arguments[1];
        return MakeOwned(Shape::kInstance);
      case kCreateBlock:
        return MakeOwned(Shape::kNativeBlock);
      case kStackBlock:
        Make(x_, Shape::kNativeBlock);
        return;
      case kFoundation:
        world_.objects[x_].contents = x_;
        return MakeOwned(ChosenShape(Shape::kNativeArray));
      case kValue:
        Make(x_, ChosenShape(Shape::kFunction));
        return AddValue(x_);
      case kBuffer:
        return MakeBuffer(Shape::kBuffer);
      case kShare:
        return MakeBuffer(Shape::kBytes);
      case kStruct:
        Make(x_, Shape::kStruct).contents = action_.arguments[1];
        return AddValue(x_);

      case kRetain:
      case kRetainWeakly:
      case kGive:
      case kPassConsumed:
        return world_.AddOwners(x_, 1, 0);
      case kRelease:
      case kAutorelease:
        return world_.AddOwners(x_, -1, 0);
      case kOwn:
      case kInsert:
        world_.objects[x_].owned.insert(y_);
        return world_.AddOwners(y_, 0, 1);
      case kDisown:
        world_.objects[x_].owned.erase(y_);
        return world_.AddOwners(y_, 0, -1);
      case kOnDealloc:
        world_.objects[x_].has_hook = true;
        return;
      case kNativeWeak:
        world_.objects[x_].has_native_weak = true;
        return;
      case kReleaseCounterpart:
      case kReleaseProxy:
        return ReleaseCounterpart();

      case kDrop:
        X().variable = kNoNode;
        return;
      case kAlias:
        X().alias = X().variable;
        return;
      case kUnalias:
        X().alias = kNoNode;
        return;
      case kTimer:
        return PostTimer();
      case kClearTimer:
        std::erase_if(runtime_.timers,
                      [&](const Timer& timer) { return timer.clearable && timer.name == x_; });
        return;

      case kBorrow:
        return Borrow();
      case kGiveBack:
        X().borrowed = false;
        return;
      case kPromise:
      case kResolve:
      case kObserve:
      case kNotify:
      case kUnobserve:
      case kDefer:
        return ApplyAppEffects(world_, frame_);
      case kOffer:
        return AllowForBriefWrappers(world_, runtime_,
                                     action_.As<OfferWay>(3) == OfferWay::kElement ? 1 : 0);

      case kListen:
        return runtime_.handlers.push_back({runtime_.handlers_made++, x_, HeldY()});
      case kEmit:
        for (Handler& handler : runtime_.handlers) handler.called = false;
        return;
      case kUnlisten:
        return Disconnect(world_, runtime_, x_);

      case kSet:
      case kSetVia:
        return SetValue();
      case kLink:
        Point(Carrier(), &Facts::link);
        return CountWrite(Truth::kYes);
      case kUnset:
      case kUnlink:
        return DeleteProperty();

      case kWeakMapSet:
      case kWeakMapLink:
        return EnterWeakMap();
      case kWeakSetAdd:
        runtime_.nodes[Key()].facts.in_weak_set = true;
        return;
      case kWeakMapDelete:
        return LeaveWeakMap();
      case kWeakSetDelete:
        if (HasKey()) runtime_.nodes[Key()].facts.in_weak_set = false;
        return;
      case kWeakRef:
        X().weak_target = Key();
        return;
      case kRegister:
        return runtime_.registrations.push_back({Key()});
      case kUnregister:
        return Unregister();

      case kPolicy:
        world_.throws_on_released = action_.As<Policy>(0) == Policy::kThrow;
        return;
      case kWarnings:
        world_.warnings = action_.As<Switch>(0) == Switch::kOn;
        for (StateLossCandidate& candidate : runtime_.candidates) candidate.certain = false;
        return;
      case kExercise:
      case kAwait:
      case kInvoke:
      case kInvokeClass:
      case kScript:
        return AdmitStrangers();
      case kHoldWork:
      case kRunWork:
        world_.project.holds_work = action_.opcode == kHoldWork;
        return;
      case kStartRuntime:
        world_.runtimes[x_] = {.id = x_};
        return;
      case kStartWorker:
        world_.runtimes[x_] = {.id = x_, .home = {Thread::kWorker, x_}};
        return;
      case kSpawn:
        ++world_.spawned;
        return;
      case kTeardown:
        return End(world_.runtimes.at(x_));
      case kTeardownFirst:
        return End(world_.runtimes.at(kFirstRuntime));

      // These change nothing, or only through the events that they bring.
      case kWrap:
      case kCall:
      case kPass:
      case kDeref:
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
      case kWrapVia:
      case kSend:
      case kReturn:
      case kFollow:
      case kFreeze:
      case kCallVia:
      case kPassProxy:
      case kCallAlias:
      case kLoadWeak:
      case kReuseAddresses:
      case kUse:
      case kFetch:
      case kRead:
      case kConsult:
      case kExtend:
        return;
    }
  }

  Binding& X() { return runtime_.bindings[x_]; }
  NodeId HeldY() { return runtime_.bindings[y_].variable; }

  Object& Make(NameId name, Shape shape, ObjectClass kind = ObjectClass::kPlain) {
    Object& object = world_.objects[name];
    object.shape = shape;
    object.kind = kind;
    object.maker = runtime_.id;
    object.cause = Cause::kConstruction;
    return object;
  }

  void MakeOwned(Shape shape, ObjectClass kind = ObjectClass::kPlain) {
    Make(x_, shape, kind);
    world_.AddOwners(x_, 1, 0);
  }

  // `first` is the shape of the first word of the choice.
  Shape ChosenShape(Shape first) const {
    return static_cast<Shape>(static_cast<int32_t>(first) + action_.arguments[1]);
  }

  void MakeFixture(ObjectClass kind) { Make(x_, Shape::kFixture, kind); }

  void Construct(const Construction& construction) {
    if (action_.opcode == kConstruct) {
      Make(x_, Shape::kFixture, construction.kind).overrides_init = construction.IsOverridden();
    }
    if (!construction.IsOverridden() || !construction.Replaces()) return;
    ++runtime_.discarded_receivers;
    ++runtime_.wrappers.high;
    ++runtime_.queued.high;
  }

  // How often the object of an `obtain` reaches JS before it is initialized and can be reported.
  int EarlierCrossings() const {
    const auto way = action_.As<ObtainWay>(1);
    // As the result of `alloc`, as the override's receiver, and as the result of `super`.
    if (way == ObtainWay::kOverriddenInit) return world_.objects[x_].extended() ? 3 : 1;
    return way == ObtainWay::kAllocInit || way == ObtainWay::kFailingInit ? 1 : 0;
  }

  // Each may leave a wrapper, which is garbage at once and keeps its retain until it is collected.
  void AllowForEarlierCrossings() {
    if (world_.promises.one_wrapper) return;
    for (int i = 0; i < EarlierCrossings(); ++i) {
      X().others.push_back(runtime_.Add({.name = x_, .exists = Truth::kMaybe}));
    }
  }

  void MakeBuffer(Shape shape) {
    Object& buffer = Make(y_, shape);
    buffer.data = x_;
    buffer.retains_data = Truth::kYes;
    world_.objects[x_].buffers.push_back(y_);
    AddValue(y_);
  }

  // Its serial number comes with the sighting.
  void AddValue(NameId name) {
    Binding& binding = runtime_.bindings[name];
    binding.variable = binding.value = runtime_.Add({.name = name});
  }

  void ReleaseCounterpart() {
    if (!IsNativeObject(world_.objects[x_].shape)) return;  // A block is ignored, usable or not.
    Node& held = runtime_.nodes[X().variable];
    frame_.was_released = held.release != Node::Release::kNone;
    if (frame_.was_released) return;
    held.release = Node::Release::kExplicit;
    runtime_.Count(Counter::kReleasedExplicitly);
    world_.Touch(x_, Cause::kExplicitRelease);
    if (X().variable != X().wrapper) {
      std::ranges::replace(X().others, X().variable, kNoNode);
      return;
    }
    Retire(world_, runtime_, x_, frame_.place, Truth::kYes);
  }

  void PostTimer() {
    const auto kind = action_.As<TimerKind>(1);
    const bool is_foundations = kind == TimerKind::kRunLoop || kind == TimerKind::kOperation;
    runtime_.timers.push_back({runtime_.timers_posted++, x_, X().variable,
                               kind == TimerKind::kTimeout, runtime_.home,
                               is_foundations ? Timer::Due::kByNextTurn : Timer::Due::kInOrder});
    // A worker's has run by the end of the line.
    if (kind != TimerKind::kTimeout && !runtime_.is_worker()) ++world_.posted_blocks;
    if (is_foundations) AllowForBriefWrappers(world_, runtime_, 2);
  }

  // The model does not follow the wrapper that this makes, but allows for just one more.
  void Borrow() {
    X().borrowed = true;
    ++world_.objects[x_].borrowings;
    ++runtime_.borrowings;
    ++runtime_.wrappers.high;
    ++runtime_.queued.high;
  }

  // The node that carries X's properties: if its wrapper is mirrored, a state made on demand.
  NodeId Carrier() {
    Binding& binding = X();
    if (!runtime_.nodes[binding.variable].mirrored) return binding.variable;
    if (binding.state == kNoNode) {
      binding.state = runtime_.Add({.name = x_});
      runtime_.Count(Counter::kCanaryStates);
    }
    return binding.state;
  }

  bool KeysOnObject() const { return world_.promises.weak_key == Promises::WeakKey::kObject; }

  // The node that stands for X in the weak collections.
  NodeId Key() { return KeysOnObject() ? Carrier() : X().variable; }

  // For removals, which have nothing to do where there is no state yet.
  bool HasCarrier() { return !runtime_.nodes[X().variable].mirrored || X().state != kNoNode; }
  bool HasKey() { return !KeysOnObject() || HasCarrier(); }

  void CountWrite(Truth intercepted) {
    const Node& held = runtime_.nodes[X().variable];
    if (!held.mirrored && !held.unspecified) return;
    // An assignment can reach both the setter and the definer of an interceptor.
    runtime_.Count(Counter::kCanaryInterceptedWrites, held.mirrored ? intercepted : Truth::kMaybe);
    runtime_.Count(Counter::kCanaryInterceptedWrites, Truth::kMaybe);
  }

  void Point(NodeId from, NodeId Facts::* edge) {
    Node& node = runtime_.nodes[from];
    if (node.unspecified) {
      node.possible_links.push_back(HeldY());
    } else {
      node.facts.*edge = HeldY();
    }
  }

  void SetValue() {
    Facts& facts = runtime_.nodes[Carrier()].facts;
    facts.value = action_.arguments[1];
    if (world_.objects[x_].shape == Shape::kBytes) world_.ContentsOf(x_) = action_.arguments[1];
    if (action_.opcode == kSetVia && action_.As<SetWay>(2) == SetWay::kHidden) facts.hidden = true;
    CountWrite(Truth::kYes);
  }

  void DeleteProperty() {
    if (world_.objects[x_].shape == Shape::kBytes && action_.opcode == kUnset)
      world_.ContentsOf(x_) = 0;
    if (!HasCarrier()) {
      X().may_have_state = true;
      runtime_.Count(Counter::kCanaryStates, Truth::kMaybe);
    } else if (Facts& facts = runtime_.nodes[Carrier()].facts; action_.opcode == kUnlink) {
      facts.link = kNoNode;
    } else {
      facts.value.reset();
      facts.hidden = false;
    }
    CountWrite(Truth::kMaybe);
  }

  void EnterWeakMap() {
    Facts& facts = runtime_.nodes[Key()].facts;
    facts.in_weak_map = true;
    facts.weak_link = kNoNode;
    if (action_.opcode == kWeakMapLink) Point(Key(), &Facts::weak_link);
  }

  void LeaveWeakMap() {
    if (!HasKey()) return;
    Facts& facts = runtime_.nodes[Key()].facts;
    facts.in_weak_map = false;
    facts.weak_link = kNoNode;
  }

  void Unregister() {
    if (!HasKey()) return;
    for (Registration& registration : runtime_.registrations) {
      if (registration.target == Key()) registration.cancelled = true;
    }
  }

  void End(RuntimeState& runtime) {
    if (runtime.is_worker() || frame_.place == runtime.home) {
      TearDown(world_, runtime);
    } else {
      runtime.phase = RuntimeState::Phase::kClosing;
    }
  }

  // Scripts are about to use objects that the case has no names for.
  void AdmitStrangers() {
    world_.has_strangers = runtime_.has_strangers = true;
    for (CounterBounds& bounds : runtime_.counters) {
      bounds.room = std::numeric_limits<int>::max() / 2;
    }
  }

  World& world_;
  Frame& frame_;
  const Action& action_;
  RuntimeState& runtime_;
  // The first two arguments, where they are names.
  const NameId x_;
  const NameId y_;
};

}  // namespace

void ApplyEffects(World& world, Frame& frame) { Effects(world, frame).Apply(); }

}  // namespace bridgefuzz
