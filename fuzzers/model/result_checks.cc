#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fuzzers/case/calls.h"
#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

using Status = Reply::Status;

class ReplyCheck {
 public:
  ReplyCheck(World& world, const Frame& frame, const Reply& reply)
      : world_(world),
        frame_(frame),
        action_(frame.action),
        reply_(reply),
        runtime_(world.RuntimeOf(frame)),
        x_(action_.arguments[0]) {}

  // It has no default, so that a new operation does not compile until it is listed.
  void Run() {
    using enum Opcode;
    switch (action_.opcode) {
      case kCall:
      case kPass:
        // Whatever the nested action did, the object lasts until the call returns.
        if (action_.Running() != 0 && frame_.reentered)
          return Expect(reply_.status == Status::kReturned && reply_.object == x_, "the object");
        return Held(action_.opcode == kCall ? Use::kReceiver : Use::kArgument);
      case kConstruct:
        return Constructed(Construction::Of(action_));
      case kSubstitute:
      case kWrapVia:
        if (!world_.LostOnItsWay(action_)) Returned();  // With no object, `new` throws.
        return;
      case kExpectReleased:
        return Held(Use::kReceiver);
      case kCallVia:
        // A write that reaches an accessor may pass an interceptor, but is not state.
        if (world_.Mirrors()) runtime_.Count(Counter::kCanaryInterceptedWrites, Truth::kMaybe);
        return Held(action_.As<CallWay>(1) == CallWay::kToString ? Use::kToString : Use::kReceiver);
      case kCallAlias:
        return CheckUse(world_, runtime_, runtime_.bindings[x_].alias, Use::kReceiver, reply_);
      case kPassProxy:
      case kPassConsumed:
        return Held(Use::kArgument);
      case kReturn:
        return Held(Use::kReturnValue);
      case kReleaseCounterpart:
      case kReleaseProxy:
        if (frame_.was_released) return CheckSecondRelease(world_, runtime_, reply_);
        return Returned();
      case kFreeze:
        return Expect(reply_.status == Status::kTypeError, "a TypeError");
      case kSend: {
        const bool runs = frame_.reached_override || world_.MustAdmit(world_.objects[x_].maker);
        const int expected = runs ? x_ + kOverrideBonus : 0;
        return Expect(reply_.status == Status::kReturned && reply_.number == expected,
                      fmt::format("{}", expected),
                      frame_.reached_override ? "" : "; the call never reached the override");
      }
      case kRead:
        return Number(world_.ContentsOf(x_));
      case kConsult:
        return Borrowed();
      case kOffer:
        return CheckOffer(world_, frame_, reply_);
      case kLoadWeak: {
        if (reply_.object == kNil && world_.overlap.dying.contains(x_)) return;
        const NameId expected = world_.objects[x_].alive ? x_ : kNil;
        return Expect(reply_.object == expected, world_.Describe(expected));
      }
      case kGive:
        Returned();
        return Expect(world_.objects[x_].shape != Shape::kFunction || reply_.object == x_ ||
                          !world_.Has(Capability::kBlocks),
                      "the block that is alive already");
      case kUse:
        return Value();
      case kEmit:
        return Emitted();
      case kInvoke:
      case kScript:
      case kMake:
      case kMakeExtended:
      case kTake:
      case kInvokeClass:
        return Called(RoutineOf(world_, action_)->raises);
      case kNewInstance:
      case kNewExtendedInstance:
      case kCreateInstance:
        return Called(TheCatalog().classes[*ClassNamedBy(action_)].is_declared ? Raising::kEndsCase
                                                                               : Raising::kFinding);
      case kNew:
      case kCreate:
      case kWrap:
      case kDrop:
      case kRetain:
      case kRelease:
      case kOwn:
      case kDisown:
      case kSet:
      case kLink:
      case kWeakMapSet:
      case kWeakSetAdd:
      case kWeakRef:
      case kDeref:
      case kRegister:
      case kGc:
      case kTurn:
      case kSettle:
      case kExpectAlive:
      case kExpectDead:
      case kExpectInWeakMap:
      case kExpectCount:
      case kExpectValue:
      case kExpectNoValue:
      case kExpectDiedOn:
      case kObtain:
      case kSpawn:
      case kCreateExtended:
      case kCopy:
      case kSetVia:
      case kUnset:
      case kUnlink:
      case kFollow:
      case kWeakMapLink:
      case kWeakMapDelete:
      case kWeakSetDelete:
      case kUnregister:
      case kAlias:
      case kUnalias:
      case kTimer:
      case kClearTimer:
      case kPolicy:
      case kWarnings:
      case kOnDealloc:
      case kNativeWeak:
      case kRetainWeakly:
      case kAutorelease:
      case kReuseAddresses:
      case kValue:
      case kListen:
      case kUnlisten:
      case kCreateBlock:
      case kStackBlock:
      case kFoundation:
      case kInsert:
      case kFetch:
      case kBuffer:
      case kStruct:
      case kShare:
      case kBorrow:
      case kGiveBack:
      case kPromise:
      case kResolve:
      case kObserve:
      case kNotify:
      case kUnobserve:
      case kDefer:
      case kStartRuntime:
      case kStartWorker:
      case kTeardown:
      case kTeardownFirst:
      case kExtend:
      case kExercise:
      case kAwait:
      case kHoldWork:
      case kRunWork:
        return Returned();
    }
  }

 private:
  void Expect(bool holds, std::string_view expected, std::string_view remark = {}) {
    if (holds) return;
    const OperationSpec& spec = action_.spec();
    std::string subject(spec.keyword);
    if (action_.opcode == Opcode::kExercise || action_.opcode == Opcode::kAwait) {
      subject += fmt::format(" {}", spec.arguments[0].ChoiceWord(x_));
    }
    const Routine* routine = IsCall(action_) ? RoutineOf(world_, action_) : world_.project_call;
    const std::string rule = routine != nullptr ? routine->name : subject;
    if (routine != nullptr) subject = routine->title;
    const bool threw = reply_.status >= Status::kReferenceError;
    const std::string_view status = Reply::kStatusNames[static_cast<size_t>(reply_.status)];
    world_.Fail({Check::kResult,
                 fmt::format("{} {}", rule, threw ? "threw" : "gave a wrong result"),
                 threw ? fmt::format("`{}` threw {}: {}", subject, status, reply_.text)
                       : fmt::format("`{}` gave a wrong result ({}, {}, {}){}", subject, status,
                                     reply_.number, world_.Describe(reply_.object), remark),
                 std::nullopt, std::string(expected)});
  }

  void Returned() { Expect(reply_.status == Status::kReturned, "no exception"); }

  // `new` cannot give null.
  void Constructed(const Construction& construction) {
    const bool by_new = construction.way <= ConstructionWay::kNamedArguments;
    if (!by_new || construction.initializer != InitBehavior::kFailing) return Returned();
    Expect(reply_.status == Status::kError, "an Error");
  }

  void Called(Raising raises) {
    if (reply_.status != Status::kRaised || raises == Raising::kFinding) return Returned();
    if (raises == Raising::kEndsCase) world_.project.abandoned_by = action_;
  }

  void Number(int expected) {
    Expect(reply_.status == Status::kReturned && reply_.number == expected,
           fmt::format("{}", expected));
  }

  void Held(Use use) { CheckUse(world_, runtime_, runtime_.bindings[x_].variable, use, reply_); }

  void Emitted() {
    for (const Handler& handler : runtime_.handlers) {
      if (handler.source != x_ || !handler.certain || handler.called) continue;
      world_.Fail({Check::kState, "signal handler lost",
                   fmt::format("a handler of {} was not called", world_.NameOf(x_)), std::nullopt,
                   "a call of each handler"});
    }
  }

  // Bytes outlast the runtime that shared them. Anything else then gives nothing.
  void Borrowed() {
    const Object& object = world_.objects[x_];
    if (object.shape == Shape::kBytes) return Number(world_.ContentsOf(x_));
    if (!world_.IsLive(object.maker))
      return Expect(reply_.status == Status::kReturned && reply_.text == "nothing", "nothing");
    RuntimeState& runtime = world_.runtimes.at(object.maker);
    Number(runtime.FactsOf(runtime.bindings[x_].value).value.value_or(0));
    Expect(reply_.text.empty(), "a number");
  }

  // Native code has called the block or read the adapter.
  void Value() {
    const Object& object = world_.objects[x_];
    // It enters the runtime more than once, and a teardown may refuse any of those entries.
    if (world_.overlap.ended.contains(object.maker)) return;
    if (!world_.IsLive(object.maker)) return Expect(reply_.status == Status::kEmpty, "nothing");
    RuntimeState& runtime = world_.runtimes.at(object.maker);
    const Facts facts = runtime.FactsOf(runtime.bindings[x_].value);
    if (object.shape == Shape::kBytes) return Number(world_.ContentsOf(x_));
    Number(facts.value.value_or(0));
    if (facts.link == kNoNode) return;
    if (!IsNativeObject(world_.objects[runtime.nodes[facts.link].name].shape)) return;
    if (world_.Roots()) runtime.Count(Counter::kPromotions, Truth::kMaybe);
    CheckUse(world_, runtime, facts.link,
             object.shape == Shape::kFunction ? Use::kReturnValue : Use::kElement, reply_);
  }

  World& world_;
  const Frame& frame_;
  const Action& action_;
  const Reply& reply_;
  RuntimeState& runtime_;
  const NameId x_;  // The first argument, where it is a name.
};

}  // namespace

void CheckReply(World& world, Frame& frame, const Reply& reply) {
  frame.answered = true;
  ReplyCheck(world, frame, reply).Run();
}

void CheckAnswered(World& world, const Frame& frame) {
  if (frame.answered || world.project.abandoned_by) return;
  world.Fail({Check::kResult, "script did not run",
              fmt::format("`{}` did not run to its end", frame.action.spec().keyword)});
}

void CheckTimer(World& world, RuntimeState& runtime, int id, Place place) {
  const auto timer = std::ranges::find(runtime.timers, id, &Timer::id);
  if (timer == runtime.timers.end()) {
    return world.Fail(
        {Check::kResult, "task not due", "a timer fired twice, or after it was cleared"});
  }
  if (world.Has(Capability::kAppOwners) && place != timer->place) {
    world.Fail({Check::kResult, "ran on the wrong thread",
                fmt::format("the code that waited with {} ran on {}", world.NameOf(timer->name),
                            ThreadName(place.thread)),
                std::nullopt, fmt::format("on {}", ThreadName(timer->place.thread))});
  }
  if (timer->due == Timer::Due::kInOrder &&
      timer != std::ranges::find(runtime.timers, Timer::Due::kInOrder, &Timer::due)) {
    world.Fail({Check::kResult, "tasks out of order", "tasks did not run in the order posted"});
  }
  if (timer->due == Timer::Due::kByNextTurn)
    AllowForBriefWrappers(world, runtime, 1);  // Its NSTimer.
  runtime.timers.erase(timer);
}

void CheckHandler(World& world, RuntimeState& runtime, int id) {
  const auto handler = std::ranges::find(runtime.handlers, id, &Handler::id);
  if (handler != runtime.handlers.end() && handler->connected &&
      world.action.opcode == Opcode::kEmit && world.action.arguments[0] == handler->source &&
      !std::exchange(handler->called, true)) {
    return;
  }
  world.Fail({Check::kResult, "signal handler not due",
              "a handler was called twice, for another object, or after it was disconnected"});
}

void CheckTimersFired(World& world, const RuntimeState& runtime) {
  if (runtime.timers.empty()) return;
  world.Fail({Check::kResult, "task did not run",
              fmt::format("the task that holds {} did not run",
                          world.NameOf(runtime.timers.front().name))});
}

}  // namespace bridgefuzz
