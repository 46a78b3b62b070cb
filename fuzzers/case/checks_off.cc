#include "fuzzers/case/checks_off.h"

#include <string_view>

namespace bridgefuzz {

std::vector<Omission> ChecksOff(const Contract& contract) {
  using enum Capability;
  const Promises& promises = contract.promises;
  std::vector<Omission> omissions;
  const auto note = [&](bool off, Check check, std::string_view reason) {
    if (off) omissions.push_back({check, std::string(reason)});
  };
  const auto unless = [&](Capability capability, Check check, std::string_view effect) {
    note(!contract.capabilities.Has(capability), check, Lacks(capability).append(effect));
  };
  note(promises.release_thread == Promises::ReleaseThread::kAny, Check::kDeallocThread,
       "the bridge does not promise which thread releases");
  note(!promises.one_wrapper, Check::kIdentity,
       "the bridge does not promise one wrapper for an object, so a second is no finding");
  note(
      promises.scope == Promises::Scope::kNobody || promises.scope == Promises::Scope::kUnspecified,
      Check::kState, "the bridge promises nothing for objects that only native code owns");
  unless(kWeakRefs, Check::kWeakCollection, ", so only WeakMap and WeakSet are checked");
  unless(kReleasedAccess, Check::kReleasedAccess, ", so none is used");
  unless(kCounters, Check::kStats, "");
  unless(kSchedulePoints, Check::kLockerWait, ", so its Locker cannot be watched");
  unless(kCensus, Check::kLeak, ", so a leak shows only if it keeps an object or a weak entry");
  return omissions;
}

}  // namespace bridgefuzz
