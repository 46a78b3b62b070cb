#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/hash2/fnv1a.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <cctype>

namespace bridgefuzz {
namespace {

using Utf8 = boost::nowide::utf::utf_traits<char>;

// The bytes of the first character. 0 if the text does not start with one.
size_t CharacterSize(std::string_view text) {
  const char* next = text.data();
  const bool valid =
      boost::nowide::utf::is_valid_codepoint(Utf8::decode(next, text.data() + text.size()));
  return valid ? next - text.data() : 0;
}

size_t StartOfCharacter(std::string_view text, size_t at) {
  for (int i = 1; i < Utf8::max_width && at > 0 && at < text.size() && Utf8::is_trail(text[at]);
       ++i)
    --at;
  return at;
}

}  // namespace

// FNV-1a, then MurmurHash3's finaliser, so that a prefix of the digits is as good as any other
// part.
std::string Fingerprint(std::string_view text) {
  boost::hash2::fnv1a_64 fnv;
  fnv.update(text.data(), text.size());
  uint64_t hash = fnv.result();
  hash = (hash ^ (hash >> 33)) * 0xff51afd7ed558ccd;
  hash = (hash ^ (hash >> 33)) * 0xc4ceb9fe1a85ec53;
  return fmt::format("{:016x}", hash ^ (hash >> 33));
}

std::vector<std::string_view> Lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

std::string_view Trim(std::string_view text, std::string_view characters) {
  const size_t begin = text.find_first_not_of(characters);
  if (begin == std::string_view::npos) return {};
  return text.substr(begin, text.find_last_not_of(characters) + 1 - begin);
}

std::string Lowercase(std::string_view text) {
  std::string lower;
  for (const unsigned char letter : text) lower += static_cast<char>(std::tolower(letter));
  return lower;
}

std::string ReplaceAll(std::string text, std::string_view part, std::string_view replacement) {
  for (size_t at = 0; (at = text.find(part, at)) != text.npos; at += replacement.size()) {
    text.replace(at, part.size(), replacement);
  }
  return text;
}

std::string Abridge(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const size_t gap_begin = StartOfCharacter(text, limit / 2);
  const size_t gap_end = StartOfCharacter(text, text.size() - (limit / 2));
  return fmt::format("{}\n[... {} bytes left out ...]\n{}", text.substr(0, gap_begin),
                     gap_end - gap_begin, text.substr(gap_end));
}

std::string Printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const size_t size = CharacterSize(text);
    if (size == 0 || (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return shown;
}

std::string ShellCommand(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) {
    if (!command.empty()) command += ' ';
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) || std::string_view("+,-./:@_").find(letter) != std::string::npos;
    });
    if (plain) {
      command += word;
      continue;
    }
    command += '\'';
    for (const char letter : word) command += letter == '\'' ? "'\\''" : std::string(1, letter);
    command += '\'';
  }
  return command;
}

std::string Thousands(uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string Counted(uint64_t number, std::string_view noun, std::string_view plural) {
  if (number != 1 && !plural.empty()) return fmt::format("{} {}", Thousands(number), plural);
  return fmt::format("{} {}{}", Thousands(number), noun, number == 1 ? "" : "s");
}

}  // namespace bridgefuzz
