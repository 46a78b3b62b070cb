#include "fuzzers/case/group_syntax.h"

#include <fmt/format.h>

#include <utility>

#include "fuzzers/case/action_syntax.h"
#include "fuzzers/case/repeats.h"
#include "fuzzers/case/words.h"

namespace bridgefuzz {

ParseError GroupSyntax::ErrorAt(std::string_view word, std::string message) const {
  return {.file = {},
          .line = reader_.line(),
          .column = reader_.ColumnOf(word),
          .message = std::move(message)};
}

std::optional<ParseError> GroupSyntax::Open() {
  if (unclosed_) {
    return ErrorAt(reader_.WordAt(0),
                   fmt::format("the group of line {} has no 'end' yet", unclosed_->line));
  }
  unclosed_ = ErrorAt(reader_.WordAt(0), "this group has no 'end'");
  slice_errors_.clear();
  threads_ = {};
  case_.schedules.emplace_back();
  return std::nullopt;
}

std::optional<ParseError> GroupSyntax::ReadLimit(std::string_view text, Slice& slice) const {
  const std::string_view number = text.substr(0, text.find('/'));
  slice.points = ParseNumber(number).value_or(0);
  if (slice.points < 1 || slice.points > kMaxPoints) {
    return ErrorAt(number,
                   fmt::format("expected a number of schedule points from 1 to {}, as in '{}:2'",
                               kMaxPoints, ThreadName(slice.thread)));
  }
  slice.edition = kFirstEdition;
  const std::string_view mark = text.substr(number.size());
  if (mark.empty()) return std::nullopt;
  const bool is_mark = EqualsIgnoringCase(mark.substr(0, 2), "/e");
  slice.edition = is_mark ? ParseNumber(mark.substr(2)).value_or(0) : 0;
  if (slice.edition < kFirstEdition) {
    return ErrorAt(mark, fmt::format("expected an edition of schedule points, as in '{}:{}/e{}'",
                                     ThreadName(slice.thread), slice.points, kNewestEdition));
  }
  if (slice.edition > kNewestEdition) {
    return ErrorAt(mark,
                   fmt::format("this slice counts the schedule points of edition {}, but this "
                               "bridgefuzz knows none after {}; use a newer release",
                               slice.edition, kNewestEdition));
  }
  return std::nullopt;
}

std::optional<ParseError> GroupSyntax::ReadSchedule() {
  if (!unclosed_) return ErrorAt(reader_.WordAt(0), "a schedule goes between 'together' and 'end'");
  Schedule& schedule = case_.schedules.back();
  for (const std::string_view word : reader_.words().subspan(1)) {
    if (schedule.size() == kMaxSlices) {
      return ErrorAt(word, fmt::format("a schedule has at most {} slices", kMaxSlices));
    }
    const size_t colon = word.find(':');
    const std::string_view name = word.substr(0, colon);
    const auto thread = FindWord<Thread>(name, kThreadNames);
    if (!thread)
      return ErrorAt(word, "unknown thread " + Quote(name) + Suggest(name, kThreadNames));
    Slice slice = {*thread};
    if (colon != std::string_view::npos) {
      if (auto error = ReadLimit(word.substr(colon + 1), slice)) return error;
    }
    schedule.push_back(slice);
    slice_errors_.push_back(ErrorAt(word, Quote(name) + " has no line in this group"));
  }
  return std::nullopt;
}

std::optional<ParseError> GroupSyntax::OpenRepeat() {
  if (const std::optional<ParseError> open = Finish()) {
    return ErrorAt(reader_.WordAt(0),
                   fmt::format("'repeat' cannot be inside the block of line {}", open->line));
  }
  const int32_t rounds = ParseNumber(reader_.WordAt(1)).value_or(0);
  if (rounds < 1 || rounds > kMaxRounds) {
    return ErrorAt(
        reader_.WordAt(1),
        fmt::format("expected a number of rounds from 1 to {}, as in 'repeat 100'", kMaxRounds));
  }
  unclosed_repeat_ = ErrorAt(reader_.WordAt(0), "this 'repeat' has no 'end'");
  case_.rounds.push_back(rounds);
  return std::nullopt;
}

std::optional<ParseError> GroupSyntax::Close() {
  if (!std::exchange(unclosed_, std::nullopt)) {
    if (std::exchange(unclosed_repeat_, std::nullopt)) return std::nullopt;
    return ErrorAt(reader_.WordAt(0), "this 'end' has no 'together' or 'repeat'");
  }
  for (size_t i = 0; i < slice_errors_.size(); ++i) {
    if (!threads_.Has(case_.schedules.back()[i].thread)) return slice_errors_[i];
  }
  return std::nullopt;
}

std::optional<ParseError> GroupSyntax::Admit(Operation& operation) {
  if (unclosed_repeat_) operation.repeat = case_.rounds.size() - 1;
  if (!unclosed_) return std::nullopt;
  if (!operation.spec().traits.Has(Trait::kConcurrent)) {
    return ErrorAt(reader_.WordAt(1), fmt::format("'{}' cannot be in the group of line {}",
                                                  Usage(operation.spec()), unclosed_->line));
  }
  if (threads_.Has(operation.thread)) {
    return ErrorAt(reader_.WordAt(0), fmt::format("{} has a line in the group of line {} already",
                                                  ThreadName(operation.thread), unclosed_->line));
  }
  threads_.Add(operation.thread);
  operation.group = case_.schedules.size() - 1;
  return std::nullopt;
}

}  // namespace bridgefuzz
