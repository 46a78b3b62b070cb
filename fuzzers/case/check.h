#ifndef FUZZERS_CASE_CHECK_H_
#define FUZZERS_CASE_CHECK_H_

// The checks that a run can fail. docs/checks.md says what each means.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace bridgefuzz {

enum class Check : uint8_t {
  kRetainCount,
  kEarlyDealloc,
  kLeak,
  kDeallocThread,
  kIdentity,
  kState,
  kWeakCollection,
  kReleasedAccess,
  kStats,
  kResult,
  kLockerWait,
  kHang,
  kExpect,
  kSanitizer,
  kCrash,
};

// Indexed by Check. A finding's ID is a hash of its name, so none may change.
inline constexpr auto kCheckNames = std::to_array<std::string_view>(
    {"retain-count", "early-dealloc", "leak", "dealloc-thread", "identity", "state",
     "weak-collection", "released-access", "stats", "result", "locker-wait", "hang", "expect",
     "sanitizer", "crash"});
static_assert(kCheckNames.size() == static_cast<size_t>(Check::kCrash) + 1);

// A check as a failure carries it and a report stores it. It is text, because a user's stress
// scenario may fail with a name of its own.
struct CheckName : std::string {
  using std::string::string;
  // NOLINTBEGIN(google-explicit-constructor): each is the same name in another form.
  CheckName(Check check) : std::string(kCheckNames[static_cast<size_t>(check)]) {}
  CheckName(std::string text) : std::string(std::move(text)) {}
  // NOLINTEND(google-explicit-constructor)

  friend bool operator==(const CheckName& name, Check check) {
    return std::string_view(name) == kCheckNames[static_cast<size_t>(check)];
  }
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CHECK_H_
