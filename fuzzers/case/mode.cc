#include "fuzzers/case/mode.h"

#include <cstddef>
#include <utility>

#include "fuzzers/case/words.h"

namespace bridgefuzz {
namespace {

// The canonical names come first, in the order of Mode.
constexpr auto kSpellings = std::to_array<std::pair<std::string_view, Mode>>({
    {"resurrecting/extended", Mode::kResurrecting},
    {"rooted/extended", Mode::kRootedExtended},
    {"rooted/all", Mode::kRootedAll},
    {"canary/extended", Mode::kCanaryExtended},
    {"canary/all", Mode::kCanaryAll},
    {"default", Mode::kOnly},
    {"resurrecting", Mode::kResurrecting},
    {"resurrecting/all", Mode::kResurrecting},
    {"rooted", Mode::kRootedExtended},
    {"canary", Mode::kCanaryExtended},
});

}  // namespace

std::string_view ModeName(Mode mode) { return kSpellings[static_cast<size_t>(mode)].first; }

std::optional<Mode> ParseMode(std::string_view word) {
  for (const auto& [spelling, mode] : kSpellings) {
    if (EqualsIgnoringCase(word, spelling)) return mode;
  }
  return std::nullopt;
}

std::string UnknownModeMessage(std::string_view word) {
  std::array<std::string_view, kSpellings.size()> spellings;
  for (size_t i = 0; i < spellings.size(); ++i) spellings[i] = kSpellings[i].first;
  std::string advice = SuggestNearest(word, spellings);
  if (advice.empty()) advice = Suggest(word, std::span(spellings).first(kAllModes.size()));
  return "unknown mode " + Quote(word) + advice;
}

}  // namespace bridgefuzz
