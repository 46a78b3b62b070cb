#ifndef BRIDGES_BUILTIN_CONTRACTS_H_
#define BRIDGES_BUILTIN_CONTRACTS_H_

// What runtime/ promises in each mode, from docs/runtime.md. It needs no V8 and no library.

#include <array>
#include <cstddef>

#include "fuzzers/case/contract.h"
#include "fuzzers/case/mode.h"

namespace bridgefuzz {

constexpr Contract BuiltinContract(Mode mode) {
  using enum Promises::Scope;
  using enum Promises::Keeping;
  using enum Promises::WeakKey;
  using enum Promises::ReleaseThread;
  constexpr auto kPromises = std::to_array<Promises>({
      {kSubclasses, kByResurrection, kWrapper, kHome},  // resurrecting/extended
      {kSubclasses, kByRooting, kWrapper, kHome},       // rooted/extended
      {kAll, kByRooting, kWrapper, kHome},              // rooted/all
      {kSubclasses, kByMirroring, kObject, kHome},      // canary/extended
      {kAll, kByMirroring, kObject, kHome},             // canary/all
  });
  static_assert(kPromises.size() == kAllModes.size());
  // Its metadata has no word for a parameter at +1, and Objective-C has no signals.
  constexpr CapabilitySet kLacking = {Capability::kTransfers, Capability::kSignals};
  return {CapabilitySet::All() - kLacking, kPromises[static_cast<size_t>(mode)]};
}

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_CONTRACTS_H_
