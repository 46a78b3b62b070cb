#include "supervisor/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>

#include "base/errors.h"
#include "base/text.h"
#include "fuzzers/case/words.h"

namespace bridgefuzz {

double ParseSeconds(std::string_view text) {
  constexpr double kLongest = 365 * 86'400.0;
  const std::map<std::string, double> units = {{"", 1},      {"ms", 0.001}, {"s", 1},
                                               {"sec", 1},   {"m", 60},     {"min", 60},
                                               {"h", 3'600}, {"d", 86'400}};
  const auto refusal = [text] {
    return InputError(Quote(text) +
                      " is not a time between 1ms and a year; write 90s, 10m or 1h30m");
  };
  double seconds = 0;
  for (std::string_view rest = Trim(text); !rest.empty();) {
    const std::string number(rest.substr(0, rest.find_first_not_of("0123456789.")));
    rest.remove_prefix(number.size());
    const std::string_view unit = rest.substr(0, rest.find_first_of("0123456789"));
    rest.remove_prefix(unit.size());

    char* end = nullptr;
    const double value = std::strtod(number.c_str(), &end);
    const auto scale = units.find(Lowercase(Trim(unit)));
    // "1h30" might mean minutes or seconds.
    const bool ambiguous = Trim(unit).empty() && number != Trim(text);
    if (number.empty() || *end != '\0' || scale == units.end() || ambiguous) throw refusal();
    seconds += value * scale->second;
  }
  if (seconds < 0.001 || seconds > kLongest) throw refusal();
  return seconds;
}

uint64_t ParseNumber(std::string_view text, uint64_t minimum, uint64_t maximum) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < minimum ||
      number > maximum) {
    throw InputError(
        fmt::format("{} is not a whole number from {} to {}", Quote(text), minimum, maximum));
  }
  return number;
}

Shard ParseShard(std::string_view text) {
  constexpr int kMostShards = 10'000;
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw InputError(Quote(text) + " is not I/N, such as 1/4");
  const uint64_t count = ParseNumber(Trim(text.substr(slash + 1)), 1, kMostShards);
  return {static_cast<int>(ParseNumber(Trim(text.substr(0, slash)), 1, count)),
          static_cast<int>(count)};
}

std::vector<std::string> ParseList(std::string_view text) {
  std::vector<std::string> items;
  while (!text.empty()) {
    const size_t comma = std::min(text.find(','), text.size());
    if (const auto item = Trim(text.substr(0, comma)); !item.empty()) items.emplace_back(item);
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  if (items.empty()) throw InputError("the value is empty");
  return items;
}

std::vector<Mode> ParseModes(std::string_view text) {
  std::vector<Mode> modes;
  for (const std::string& word : ParseList(text)) {
    if (Lowercase(word) == "all") return {kAllModes.begin(), kAllModes.end()};
    const std::optional<Mode> mode = ParseMode(word);
    if (!mode) throw InputError(UnknownModeMessage(word));
    AddOnce(modes, *mode);
  }
  return modes;
}

std::string ParseChoice(std::string_view word, std::string_view noun,
                        std::span<const std::string_view> choices) {
  std::string lower = Lowercase(word);
  if (std::ranges::count(choices, lower) > 0) return lower;
  throw InputError(fmt::format("unknown {} {}{}", noun, Quote(word), Suggest(word, choices)));
}

}  // namespace bridgefuzz
