#include "fuzzers/case/action_syntax.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <system_error>
#include <vector>

#include "fuzzers/case/words.h"

namespace bridgefuzz {
namespace {

using Words = std::span<const std::string_view>;

constexpr size_t kLongestName = 32;

// `word` is empty at the end of the line.
std::optional<int32_t> MatchArgument(const ArgumentSpec& spec, std::string_view word) {
  switch (spec.kind) {
    case ArgumentKind::kName:
    case ArgumentKind::kNewName:
      return IsValidName(word) ? std::optional(0) : std::nullopt;
    case ArgumentKind::kNumber: {
      const std::optional<int32_t> number = ParseNumber(word);
      return number && *number >= spec.minimum && *number <= spec.maximum ? number : std::nullopt;
    }
    case ArgumentKind::kChoice:
    case ArgumentKind::kOptional:
      for (int32_t value = 0, count = spec.ChoiceCount(); value < count; ++value) {
        if (EqualsIgnoringCase(word, spec.ChoiceWord(value))) return value;
      }
      return std::nullopt;
    case ArgumentKind::kClass:
    case ArgumentKind::kSelector:
    case ArgumentKind::kScript:
      // These are names in the user's code, where letter case counts.
      for (int32_t value = 0, count = spec.ChoiceCount(); value < count; ++value) {
        if (word == spec.ChoiceWord(value)) return value;
      }
      return std::nullopt;
    case ArgumentKind::kOperands:
      return 0;
    case ArgumentKind::kRunning:
      if (word.empty()) return 0;
      return EqualsIgnoringCase(word, spec.text) ? std::optional(1) : std::nullopt;
    case ArgumentKind::kThread:
      return FindWord<int32_t>(word, kThreadNames);
    case ArgumentKind::kNested:
    case ArgumentKind::kAbsent:
      break;
  }
  return word.empty() ? std::nullopt : std::optional(0);
}

// The index of the first word that does not fit the row, if there is one.
std::optional<size_t> MatchRow(const OperationSpec& spec, Words words, Action& action) {
  action = {.opcode = spec.opcode};
  size_t index = 1;
  for (const ArgumentSpec& argument : spec.Arguments()) {
    const std::optional<int32_t> value =
        MatchArgument(argument, index < words.size() ? words[index] : std::string_view());
    if (!value) return index;
    if (argument.kind == ArgumentKind::kNested || argument.kind == ArgumentKind::kOperands) {
      return std::nullopt;
    }
    action.arguments[index - 1] = *value;
    if (argument.kind == ArgumentKind::kRunning) return std::nullopt;
    ++index;
  }
  return index < words.size() ? std::optional(index) : std::nullopt;
}

Mismatch ExplainKeyword(Words words) {
  if (words.empty()) return {0, "expected an operation after the thread"};
  std::vector<std::string_view> keywords;
  for (const OperationSpec& spec : AllOperations()) keywords.push_back(spec.keyword);
  return {0, "unknown operation " + Quote(words[0]) + SuggestNearest(words[0], keywords)};
}

// `rows` share a keyword, and all fit up to the argument at `position`.
std::string ExplainArgument(std::span<const OperationSpec* const> rows, size_t position,
                            std::string_view word) {
  std::vector<std::string> usages;
  std::vector<std::string_view> choices;
  std::string range;
  std::string_view source;
  for (const OperationSpec* row : rows) {
    usages.push_back(Usage(*row));
    if (position >= row->Arguments().size()) continue;
    const ArgumentSpec& argument = row->arguments[position];
    if (argument.IsName() && !word.empty()) return InvalidNameMessage(word);
    if (argument.kind == ArgumentKind::kNumber) {
      range = fmt::format(", where {} is a whole number from {} to {}", argument.text,
                          argument.minimum, argument.maximum);
    } else if (argument.kind == ArgumentKind::kRunning) {
      choices.push_back(argument.text);
    } else if (argument.kind == ArgumentKind::kThread) {
      choices.insert(choices.end(), kThreadNames.begin(), kThreadNames.end());
    } else if (argument.kind == ArgumentKind::kChoice || argument.kind == ArgumentKind::kOptional ||
               argument.IsFromCatalog()) {
      if (argument.IsFromCatalog())
        source = "; classes, methods and scripts come from the project file (--config)";
      for (int32_t value = 0; value < argument.ChoiceCount(); ++value) {
        if (!argument.ChoiceWord(value).empty()) choices.push_back(argument.ChoiceWord(value));
      }
    }
  }
  std::string advice = SuggestNearest(word, choices);
  if (advice.empty())
    advice = fmt::format("; write '{}'{}{}", fmt::join(usages, "' or '"), range, source);
  return (word.empty() ? "missing argument" : "unexpected " + Quote(word)) + advice;
}

}  // namespace

std::optional<Action> MatchAction(Words words) {
  if (words.empty()) return std::nullopt;
  Action action;
  for (const OperationSpec& spec : AllOperations()) {
    if (EqualsIgnoringCase(words[0], spec.keyword) && !MatchRow(spec, words, action)) return action;
  }
  return std::nullopt;
}

Mismatch ExplainMismatch(Words words) {
  // The rows that fit the longest are the ones that the author meant.
  std::vector<const OperationSpec*> rows;
  size_t furthest = 0;
  for (const OperationSpec& spec : AllOperations()) {
    if (words.empty() || !EqualsIgnoringCase(words[0], spec.keyword)) continue;
    Action action;
    const size_t index = MatchRow(spec, words, action).value_or(0);
    if (index > furthest) rows.clear();
    furthest = std::max(furthest, index);
    if (index == furthest) rows.push_back(&spec);
  }
  if (furthest == 0) return ExplainKeyword(words);
  const std::string_view word = furthest < words.size() ? words[furthest] : std::string_view();
  return {furthest, ExplainArgument(rows, furthest - 1, word)};
}

bool IsValidName(std::string_view word) {
  const auto can_start = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
  };
  const auto can_follow = [&](char letter) {
    return can_start(letter) || (letter >= '0' && letter <= '9') || letter == '-';
  };
  return !word.empty() && word.size() <= kLongestName && can_start(word.front()) &&
         std::ranges::all_of(word, can_follow);
}

std::string InvalidNameMessage(std::string_view word) {
  return fmt::format(
      "{} is not a name; a name has up to {} ASCII letters, digits, '_' and '-', and starts with a "
      "letter or '_'",
      Quote(word), kLongestName);
}

std::optional<int32_t> ParseNumber(std::string_view word) {
  int32_t number = 0;
  const char* const end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), word.data() + word.size(), number);
  return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace bridgefuzz
