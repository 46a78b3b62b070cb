#include "fuzzers/case/line_reader.h"

#include <algorithm>
#include <array>
#include <memory>

namespace bridgefuzz {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";
constexpr auto kWideSpaces =
    std::to_array<std::string_view>({"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200B",
                                     "\u202F", "\u3000", kByteOrderMark});

// The length of the space with which `text` starts, or 0.
size_t SpaceLength(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return first == ' ' || first == '\t' || first == '\f' ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace

LineReader::LineReader(std::string_view text) : rest_(text) {
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
}

bool LineReader::Advance() {
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    size_t length = 0;
    while (length < rest_.size() && rest_[length] != '\n' && rest_[length] != '\r') ++length;
    const std::string_view line = rest_.substr(0, length);
    rest_.remove_prefix(length);
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++line_;
    line_start_ = line.data();
    SplitIntoWords(line.substr(0, line.find('#')));
  }
  return !words_.empty();
}

int LineReader::ColumnOf(std::string_view word) const {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
  return 1 + static_cast<int>(
                 std::count_if(line_start_, std::to_address(word.begin()), starts_character));
}

std::string_view LineReader::WordAt(size_t index) const {
  return index < words_.size() ? words_[index] : words_.back().substr(words_.back().size());
}

void LineReader::SplitIntoWords(std::string_view line) {
  while (!line.empty()) {
    size_t length = SpaceLength(line);
    if (length == 0) {
      while (length < line.size() && SpaceLength(line.substr(length)) == 0) ++length;
      words_.push_back(line.substr(0, length));
    }
    line.remove_prefix(length);
  }
}

}  // namespace bridgefuzz
