#ifndef FUZZERS_CASE_MODE_H_
#define FUZZERS_CASE_MODE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bridgefuzz {

// A configuration of a bridge, by name. What it means is in the Contract that the bridge gives.
enum class Mode : uint8_t {
  kResurrecting,
  kRootedExtended,
  kRootedAll,
  kCanaryExtended,
  kCanaryAll,
  kOnly,  // Of an outside bridge that has no modes.
};

inline constexpr Mode kDefaultMode = Mode::kResurrecting;
// Those of runtime/.
inline constexpr std::array kAllModes = {Mode::kResurrecting, Mode::kRootedExtended,
                                         Mode::kRootedAll, Mode::kCanaryExtended, Mode::kCanaryAll};

// "rooted/extended"
std::string_view ModeName(Mode mode);

// Takes any letter case. A bare name means its extended scope, and "resurrecting/all" the default.
std::optional<Mode> ParseMode(std::string_view word);

// Says what to write instead of a word that ParseMode() refused.
std::string UnknownModeMessage(std::string_view word);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_MODE_H_
