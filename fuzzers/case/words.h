#ifndef FUZZERS_CASE_WORDS_H_
#define FUZZERS_CASE_WORDS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace bridgefuzz {

// Only ASCII letters have a case here, whatever the locale.
bool EqualsIgnoringCase(std::string_view left, std::string_view right);

// The position of `word` in `words`, in any letter case.
template <typename Index>
std::optional<Index> FindWord(std::string_view word, std::span<const std::string_view> words) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (EqualsIgnoringCase(word, words[i])) return static_cast<Index>(i);
  }
  return std::nullopt;
}

// `word` in quotes, cut short if it is long, with unprintable bytes escaped.
std::string Quote(std::string_view word);

// The end of a message about a wrong word: "; did you mean 'drop'?" if a candidate is near, or
// else "; expected a, b or c" if they are few, or else nothing.
std::string Suggest(std::string_view word, std::span<const std::string_view> candidates);

// The same without the list, for candidates that are not the only right answers.
std::string SuggestNearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_WORDS_H_
