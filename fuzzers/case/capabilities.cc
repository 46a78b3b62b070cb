#include "fuzzers/case/capabilities.h"

#include <span>

#include "fuzzers/case/case.h"

namespace bridgefuzz {
namespace {

using enum Capability;

CapabilitySet NeedsOfClass(ObjectClass kind) {
  switch (kind) {
    case ObjectClass::kPlain:
      return {};
    case ObjectClass::kExtended:
      return {kSubclasses};
    case ObjectClass::kSubclass:
      return {kSubclasses, kClassSyntax};
    case ObjectClass::kTypeScript:
      return {kSubclasses, kNativeScriptApi};
  }
}

CapabilitySet NeedsOfWay(ObtainWay way) {
  const bool anywhere = way == ObtainWay::kConstructor || way == ObtainWay::kResult ||
                        way == ObtainWay::kRetainedResult;
  return anywhere ? CapabilitySet{} : CapabilitySet{kObjectiveC};
}

CapabilitySet NeedsOfWay(WrapWay way) {
  switch (way) {
    case WrapWay::kRetained:
      return {};
    case WrapWay::kSharedInit:
    case WrapWay::kCopy:
      return {kObjectiveC};
    case WrapWay::kPointer:
      return {kNativeScriptApi};
    case WrapWay::kArgument:
      return {kCallbacks};
    case WrapWay::kOutParameter:
      return {kOutParameters};
    case WrapWay::kRetainedArgument:
      return {kCallbacks, kTransfers};
    case WrapWay::kRetainedOutParameter:
      return {kOutParameters, kTransfers};
  }
}

CapabilitySet NeedsOfConstruction(const Construction& construction) {
  CapabilitySet needs = NeedsOfClass(construction.kind);
  if (construction.way == ConstructionWay::kNamedArguments) needs.Add(kNativeScriptApi);
  if (construction.kind == ObjectClass::kPlain || construction.ancestors == Ancestors::kNone)
    return needs;
  return needs | CapabilitySet{kNativeScriptApi, kClassSyntax};
}

// What follows from the words that were chosen, and so is not in the operation's row.
CapabilitySet NeedsOfChoices(const Action& action) {
  const auto only_if = [](bool chosen, Capability need) {
    return chosen ? CapabilitySet{need} : CapabilitySet{};
  };
  switch (action.opcode) {
    case Opcode::kNew:
      return NeedsOfClass(action.As<ObjectClass>(1));
    case Opcode::kObtain:
      return NeedsOfWay(action.As<ObtainWay>(1)) | NeedsOfClass(action.As<ObjectClass>(2));
    case Opcode::kConstruct:
    case Opcode::kSubstitute:
      return NeedsOfConstruction(Construction::Of(action));
    case Opcode::kCreateExtended:
      return NeedsOfClass(ClassCreatedBy(action));
    case Opcode::kAlias:
      return action.As<AliasKind>(1) == AliasKind::kSuper
                 ? CapabilitySet{kSubclasses, kNativeScriptApi}
                 : CapabilitySet{kProxies};
    case Opcode::kWrapVia:
      return NeedsOfWay(action.As<WrapWay>(1));
    case Opcode::kSetVia:
      return only_if(action.As<SetWay>(2) == SetWay::kProxy, kProxies);
    case Opcode::kCallVia:
      return {action.As<CallWay>(1) == CallWay::kProxy ? kProxies : kNativeScriptApi};
    case Opcode::kGc:
      return only_if(action.As<GcKind>(0) == GcKind::kMinor, kYoungCollections);
    case Opcode::kTimer:
      return only_if(action.As<TimerKind>(1) == TimerKind::kMainQueue, kNativeScriptApi) |
             only_if(action.As<TimerKind>(1) > TimerKind::kMainQueue, kAppOwners);
    case Opcode::kValue:
      return {action.As<ValueKind>(1) == ValueKind::kFunction ? kCallbacks : kAdapters};
    default:
      return {};
  }
}

// Tries every choice of the words from `position` on.
bool SomeWordsFit(Action action, size_t position, CapabilitySet capabilities) {
  const std::span<const ArgumentSpec> arguments = action.spec().Arguments();
  if (position == arguments.size()) return capabilities.HasAll(NeedsOfChoices(action));
  const int32_t count = arguments[position].IsWord() ? arguments[position].ChoiceCount() : 1;
  for (int32_t word = 0; word < count; ++word) {
    action.arguments[position] = word;
    if (SomeWordsFit(action, position + 1, capabilities)) return true;
  }
  return false;
}

}  // namespace

std::string Lacks(Capability capability) {
  return std::string("the bridge has no ").append(SpecOf(capability).noun);
}

bool RunsScript(const Action& action) {
  const OperationSpec& spec = action.spec();
  // `on-dealloc` only names the runtime of an operation that runs later.
  return spec.traits.Has(Trait::kReachesScript) ||
         (spec.traits.Has(Trait::kAddressable) && spec.opcode != Opcode::kOnDealloc);
}

CapabilitySet NeedsOf(const Action& action, Thread thread) {
  CapabilitySet needs = action.spec().needs | NeedsOfChoices(action);
  if (action.Running() != 0) needs = needs | CapabilitySet{kReentry, kObjectiveC};
  if (thread != Thread::kMain && thread != Thread::kWorker && RunsScript(action)) {
    needs.Add(kBackgroundScripts);
  }
  return needs;
}

bool CanCarryOut(const OperationSpec& spec, CapabilitySet capabilities) {
  return capabilities.HasAll(spec.needs) &&
         SomeWordsFit({.opcode = spec.opcode}, 0, capabilities) &&
         (!spec.follows || CanCarryOut(SpecOf(*spec.follows), capabilities));
}

}  // namespace bridgefuzz
