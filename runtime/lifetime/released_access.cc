#include "runtime/lifetime/released_access.h"

#include <array>

#include "runtime/lifetime/lifetime.h"
#include "runtime/lifetime/settings.h"
#include "runtime/threading/values.h"

namespace bridge {
namespace {

// Indexed by ReleaseReason and by ReleasedUse.
constexpr std::array<std::string_view, 4> kReasons = {
    "released when its wrapper was garbage collected", "released by __releaseNativeCounterpart",
    "released when its runtime was torn down", "deallocated"};
constexpr std::array<std::string_view, 5> kOperations = {"native argument", "collection element",
                                                         "return value", "native call", "toString"};

bool Throws(ReleasedUse use) {
  if (use == ReleasedUse::kReceiver) return true;
  // Native code is in the middle of these, and could not take an exception.
  if (use == ReleasedUse::kElement || use == ReleasedUse::kReturnValue) return false;
  return ProcessSettings().throws_on_released;
}

// Says whether this is the wrapper's first report.
bool MarkReported(const IsolateLock& lock, v8::Local<v8::Object> wrapper) {
  constexpr std::string_view kMark = "bridge:reported";
  if (Hidden(lock, wrapper, kMark)->IsTrue()) return false;
  SetHidden(lock, wrapper, kMark, v8::True(lock.isolate()));
  return true;
}

}  // namespace

bool UseReleased(const IsolateLock& lock, HostObject released, ReleasedUse use) {
  ++lock.Get<Lifetime>().stats().released_accesses;
  const bool throws = Throws(use);
  if (!throws && (use == ReleasedUse::kDescription || !MarkReported(lock, released.object()))) {
    return true;
  }
  const std::string_view operation = kOperations[static_cast<size_t>(use)];
  const std::string_view reason = kReasons[released.value().As<v8::Int32>()->Value()];
  const v8::Local<v8::Value> error = v8::Exception::ReferenceError(
      Text(lock, fmt::format("The native object was {} ({})", reason, operation)));
  if (throws) {
    lock.Throw(error);
    return false;
  }
  return !CallHook(lock, "reportReleasedAccess", {error, Text(lock, operation)}).IsEmpty();
}

}  // namespace bridge
