#ifndef FUZZERS_CASE_GROUP_SYNTAX_H_
#define FUZZERS_CASE_GROUP_SYNTAX_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/line_reader.h"
#include "fuzzers/case/parser.h"

namespace bridgefuzz {

// Reads `together`, `schedule`, `repeat` and `end` lines for the parser. Each method gives the
// error, if there is one.
class GroupSyntax {
 public:
  GroupSyntax(const LineReader& reader, Case& parsed) : reader_(reader), case_(parsed) {}

  // Each of these is for the reader's current line.
  std::optional<ParseError> Open();
  std::optional<ParseError> ReadSchedule();
  std::optional<ParseError> OpenRepeat();
  std::optional<ParseError> Close();
  // Puts the operation in the open group and the open `repeat` block, if there are any.
  std::optional<ParseError> Admit(Operation& operation);

  // At the end of the text.
  std::optional<ParseError> Finish() const { return unclosed_ ? unclosed_ : unclosed_repeat_; }

 private:
  ParseError ErrorAt(std::string_view word, std::string message) const;
  // `text` is what follows the colon.
  std::optional<ParseError> ReadLimit(std::string_view text, Slice& slice) const;

  const LineReader& reader_;
  Case& case_;
  // Of the open group. An error is noted where its cause is, and stands unless it is put right.
  std::optional<ParseError> unclosed_;
  std::vector<ParseError> slice_errors_;  // One for each slice, in case its thread has no line.
  ThreadSet threads_;
  std::optional<ParseError> unclosed_repeat_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_GROUP_SYNTAX_H_
