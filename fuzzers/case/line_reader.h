#ifndef FUZZERS_CASE_LINE_READER_H_
#define FUZZERS_CASE_LINE_READER_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace bridgefuzz {

// Splits UTF-8 text into lines of words, without comments. Lines end in LF, CRLF or CR, and the
// spaces that editors and web pages put into pasted text separate words as plain ones do.
class LineReader {
 public:
  explicit LineReader(std::string_view text);

  // Moves to the next line that has a word. False at the end of the text.
  bool Advance();

  // Views into the text, valid until the next Advance().
  std::span<const std::string_view> words() const { return words_; }
  int line() const { return line_; }

  // Where a view into the current line starts, in characters from 1.
  int ColumnOf(std::string_view word) const;

  // The word at `index`, or past the last one an empty view at the end of the words.
  std::string_view WordAt(size_t index) const;

 private:
  void SplitIntoWords(std::string_view line);

  std::string_view rest_;
  const char* line_start_ = nullptr;
  int line_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_LINE_READER_H_
