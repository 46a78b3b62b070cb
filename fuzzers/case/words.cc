#include "fuzzers/case/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace bridgefuzz {
namespace {

constexpr size_t kLongestQuotedWord = 64;
constexpr size_t kLongestList = 10;

char Lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Swapping two neighbours counts as one edit, as it is one slip of the hand.
size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> previous = row;
  std::vector<size_t> before_previous = row;
  for (size_t i = 1; i <= from.size(); ++i) {
    before_previous.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t replacement = Lower(from[i - 1]) == Lower(to[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + replacement});
      if (i > 1 && j > 1 && Lower(from[i - 1]) == Lower(to[j - 2]) &&
          Lower(from[i - 2]) == Lower(to[j - 1])) {
        row[j] = std::min(row[j], before_previous[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool EqualsIgnoringCase(std::string_view left, std::string_view right) {
  return left.size() == right.size() && std::ranges::equal(left, right, {}, Lower, Lower);
}

std::string Quote(std::string_view word) {
  const std::string escaped = fmt::format("{:?}", word.substr(0, kLongestQuotedWord));
  return fmt::format("'{}{}'", std::string_view(escaped).substr(1, escaped.size() - 2),
                     word.size() > kLongestQuotedWord ? "..." : "");
}

std::string SuggestNearest(std::string_view word, std::span<const std::string_view> candidates) {
  if (word.empty() || word.size() > kLongestQuotedWord) return {};
  std::string_view nearest;
  size_t least = std::max<size_t>(1, (word.size() + 1) / 3) + 1;
  for (const std::string_view candidate : candidates) {
    const size_t distance = EditDistance(word, candidate);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? std::string() : fmt::format("; did you mean '{}'?", nearest);
}

std::string Suggest(std::string_view word, std::span<const std::string_view> candidates) {
  std::string nearest = SuggestNearest(word, candidates);
  if (!nearest.empty() || candidates.empty() || candidates.size() > kLongestList) return nearest;
  return fmt::format("; expected {}{}{}", fmt::join(candidates.first(candidates.size() - 1), ", "),
                     candidates.size() > 1 ? " or " : "", candidates.back());
}

}  // namespace bridgefuzz
