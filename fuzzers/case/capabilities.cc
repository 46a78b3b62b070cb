#include "fuzzers/case/capabilities.h"

#include "fuzzers/case/case.h"

namespace bridgefuzz {
namespace {

// What follows from the words that were chosen, and so is not in the operation's row.
CapabilitySet NeedsOfChoices(const Action& action) {
  using enum Capability;
  const auto only_if = [](bool chosen, Capability need) {
    return chosen ? CapabilitySet{need} : CapabilitySet{};
  };
  switch (action.opcode) {
    case Opcode::kNew:
      return only_if(action.As<ObjectClass>(1) != ObjectClass::kPlain, kSubclasses);
    case Opcode::kObtain:
      return only_if(action.As<ObjectClass>(2) != ObjectClass::kPlain, kSubclasses);
    case Opcode::kAlias:
      return only_if(action.As<AliasKind>(1) == AliasKind::kSuper, kSubclasses);
    case Opcode::kWrapVia:
      return only_if(action.As<WrapWay>(1) == WrapWay::kArgument, kBlocks);
    case Opcode::kTimer:
      return only_if(action.As<TimerKind>(1) == TimerKind::kMainQueue, kBlocks);
    case Opcode::kValue:
      return {action.As<ValueKind>(1) == ValueKind::kFunction ? kBlocks : kAdapters};
    default:
      return {};
  }
}

bool RunsScript(const OperationSpec& spec) {
  // `on-dealloc` only names the runtime of an operation that runs later.
  return spec.traits.Has(Trait::kReachesScript) ||
         (spec.traits.Has(Trait::kAddressable) && spec.opcode != Opcode::kOnDealloc);
}

}  // namespace

CapabilitySet NeedsOf(const Action& action, Thread thread) {
  CapabilitySet needs = action.spec().needs | NeedsOfChoices(action);
  if (thread != Thread::kMain && thread != Thread::kWorker && RunsScript(action.spec())) {
    needs.Add(Capability::kBackgroundScripts);
  }
  return needs;
}

}  // namespace bridgefuzz
