#ifndef FUZZERS_CASE_ACTION_SYNTAX_H_
#define FUZZERS_CASE_ACTION_SYNTAX_H_

// Matches the words of a line against the operation table. Names are only checked for spelling.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

// `words` starts at the keyword and runs to the end of the line. In the result, argument i came
// from word i + 1, and names are left 0.
std::optional<Action> MatchAction(std::span<const std::string_view> words);

struct Mismatch {
  size_t word = 0;  // Equal to the number of words if one is missing.
  std::string message;
};

// Why MatchAction() refused `words`.
Mismatch ExplainMismatch(std::span<const std::string_view> words);

bool IsValidName(std::string_view word);
std::string InvalidNameMessage(std::string_view word);

std::optional<int32_t> ParseNumber(std::string_view word);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_ACTION_SYNTAX_H_
