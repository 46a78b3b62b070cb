#include <fmt/format.h>

#include <algorithm>

#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

using Role = Sighting::Role;

std::string DescribeValue(std::optional<int> value) {
  return value ? fmt::format("value {}", *value) : "no value";
}

// Whether the line gets its object from JS that native code calls. That call enters the runtime
// anew, so a teardown may refuse it in the midst of the line.
bool ComesByCallback(const Action& action) {
  if (action.opcode == Opcode::kStackBlock) return true;
  if (action.opcode == Opcode::kWrapVia) return action.As<WrapWay>(1) == WrapWay::kArgument;
  return action.opcode == Opcode::kObtain &&
         action.As<ObtainWay>(1) == ObtainWay::kOverriddenInit &&
         action.As<ObjectClass>(2) != ObjectClass::kPlain;
}

bool HasFailingInitializer(const Action& action) {
  if (action.opcode == Opcode::kConstruct)
    return Construction::Of(action).initializer == InitBehavior::kFailing;
  return action.opcode == Opcode::kObtain && action.As<ObtainWay>(1) == ObtainWay::kFailingInit;
}

class SightingCheck {
 public:
  SightingCheck(World& world, const Sighting& sighting, Place place)
      : world_(world),
        sighting_(sighting),
        place_(place),
        name_(sighting.name),
        runtime_(world.runtimes.at(sighting.runtime)),
        binding_(runtime_.bindings[name_]),
        is_new_(sighting.serial > runtime_.last_serial ||
                runtime_.late_serials.contains(sighting.serial)) {}

  void Run() {
    while (runtime_.last_serial < sighting_.serial)
      runtime_.late_serials.insert(++runtime_.last_serial);
    runtime_.late_serials.erase(sighting_.serial);
    switch (sighting_.role) {
      case Role::kHanded:
        world_.frames.back().answered = true;
        binding_.variable = Handed(world_.frames.back().action);
        return CheckFacts(binding_.variable);
      case Role::kHeld:
        return CheckFacts(binding_.variable);
      case Role::kReceiver:
        world_.frames.back().reached_override = true;
        return CheckFacts(FromNative());
      case Role::kMet:
        return CheckFacts(FromNative());
      case Role::kLent:
      case Role::kLentAndKept:
        return Lent();
    }
  }

 private:
  NodeId FailIdentity(std::string_view rule, std::string_view what) {
    world_.Fail({Check::kIdentity, rule, fmt::format("{} {}", world_.NameOf(name_), what), name_});
    return kNoNode;
  }

  bool AnsweredRightly() {
    if (sighting_.answered == name_) return true;
    if (sighting_.answered == kNil) {
      FailIdentity("handed over as a released wrapper", "reached JS as a released wrapper");
    } else {
      FailIdentity("wrapper stands for another object",
                   "reached JS as the wrapper of " + world_.Describe(sighting_.answered));
    }
    return false;
  }

  NodeId Handed(const Action& action) {
    if (action.opcode == Opcode::kDeref) {
      if (!CheckDeref(world_, runtime_, sighting_)) return kNoNode;
      return binding_.weak_target == binding_.state ? FromNative() : Again(binding_.weak_target);
    }
    if (action.opcode == Opcode::kFollow) {
      const Facts facts = runtime_.FactsOf(runtime_.bindings[action.arguments[0]].variable);
      return Again(action.arguments[2] == 0 ? facts.link : facts.weak_link);
    }
    if (sighting_.serial == 0 && world_.LostOnItsWay(action)) return kNoNode;
    if (HasFailingInitializer(action)) {
      if (sighting_.serial == 0) return kNoNode;
      return FailIdentity("failed initializer gave an object", "failed to initialize, yet came");
    }
    if (sighting_.serial == 0 && ComesByCallback(action) && !world_.MustAdmit(runtime_.id)) {
      return kNoNode;
    }
    if (binding_.value == kNoNode) return FromNative();
    Node& value = runtime_.nodes[binding_.value];
    if (value.serial == 0) value.serial = sighting_.serial;
    return Again(binding_.value);
  }

  // A node that scripts have seen before, and which may have been released since.
  NodeId Again(NodeId id) {
    Node& node = runtime_.nodes[id];
    if (sighting_.serial != node.serial) {
      return FailIdentity("came back as something else", "came back to JS as something else");
    }
    node.exists = Truth::kYes;
    if (!IsNative(world_.objects[name_].shape)) return id;
    const bool usable = sighting_.answered != kNil;
    if (!usable) runtime_.Count(Counter::kReleasedAccesses);
    CheckUsability(world_, runtime_, id, usable);
    if (usable) AnsweredRightly();
    return id;
  }

  // Native code handed the object over: it comes as its one wrapper, or as a new one if none.
  NodeId FromNative() {
    // An unseen collection may take an object on its way.
    if (sighting_.serial == 0 && !world_.objects[name_].alive &&
        !world_.Has(Capability::kSeenCollections) && world_.action.opcode != Opcode::kNew &&
        world_.action.opcode != Opcode::kObtain && world_.action.opcode != Opcode::kConstruct) {
      return kNoNode;
    }
    if (sighting_.serial == 0) return FailIdentity("handed over as nothing", "reached JS as null");
    if (!AnsweredRightly()) return kNoNode;
    if (binding_.wrapper != kNoNode &&
        runtime_.nodes[binding_.wrapper].serial == sighting_.serial) {
      Narrow(world_, runtime_, name_, kOnlyWrapped);
      // A take-over says more about a wrapper than its later crossings do.
      const bool took_over = world_.objects[name_].cause == Cause::kTakeOver;
      world_.Touch(name_, took_over ? Cause::kTakeOver : Cause::kRewrap);
      return binding_.wrapper;
    }
    for (const NodeId other : binding_.others) {
      if (other != kNoNode && runtime_.nodes[other].serial == sighting_.serial) return Again(other);
    }
    if (!is_new_) return FailIdentity("retired wrapper came back", "got a retired wrapper back");
    if (binding_.holds == kOnlyWrapped && world_.promises.one_wrapper) {
      // With a census, the loss of a wrapper shows when it happens.
      if (!world_.Has(Capability::kCensus) && binding_.variable != binding_.wrapper) {
        world_.Fail(WrapperLost(world_, name_));
      }
      return FailIdentity("two wrappers", "got a second wrapper");
    }
    Wrap(world_, runtime_, name_, sighting_.serial, place_);
    return binding_.wrapper;
  }

  void Lent() {
    world_.loans_due.erase(name_);
    if (!AnsweredRightly()) return;
    if (!is_new_) {
      FailIdentity("retired wrapper came back", "was lent to -dealloc as a retired wrapper");
      return;
    }
    const NodeId lent = runtime_.Add({.name = name_,
                                      .serial = sighting_.serial,
                                      .release = Node::Release::kDeallocated,
                                      .mirrored = world_.Mirrors() && world_.InScope(name_)});
    CheckProperties(runtime_.FactsOf(lent));
    Unmirror(runtime_, lent);
    if (sighting_.role == Role::kLentAndKept) binding_.variable = lent;
  }

  void CheckFacts(NodeId node) {
    if (node == kNoNode || runtime_.nodes[node].unspecified) return;
    CheckProperties(runtime_.FactsOf(node));
    CheckEntries(world_, runtime_, runtime_.FactsOf(node), sighting_);
  }

  void CheckProperties(const Facts& facts) {
    const std::string& name = world_.NameOf(name_);
    const int link = facts.link == kNoNode ? 0 : runtime_.nodes[facts.link].serial;
    const auto rule = [](bool found) { return found ? "wrong property" : "property lost"; };
    if (sighting_.value != facts.value) {
      world_.Fail({Check::kState, rule(sighting_.value.has_value()),
                   fmt::format("{} shows {}", name, DescribeValue(sighting_.value)), name_,
                   DescribeValue(facts.value)});
    } else if (sighting_.link != link) {
      world_.Fail({Check::kState, rule(sighting_.link != 0),
                   fmt::format("{} shows {} link", name, sighting_.link == 0 ? "no" : "a wrong"),
                   name_, link == 0 ? "no link" : "the link that was set"});
    } else if (sighting_.hidden != facts.hidden) {
      world_.Fail({Check::kState, "wrong attributes",
                   fmt::format("the value of {} has other attributes than it was given", name),
                   name_});
    }
  }

  World& world_;
  const Sighting& sighting_;
  const Place place_;
  const NameId name_;
  RuntimeState& runtime_;
  Binding& binding_;
  const bool is_new_;
};

}  // namespace

void CheckSighting(World& world, const Sighting& sighting, Place place) {
  SightingCheck(world, sighting, place).Run();
}

void CheckLoansMade(World& world) {
  for (const NameId name : world.loans_due) {
    world.Fail({Check::kResult, "override not reached from -dealloc",
                fmt::format("the -dealloc of {} did not reach its override", world.NameOf(name))});
  }
}

}  // namespace bridgefuzz
