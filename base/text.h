#ifndef BASE_TEXT_H_
#define BASE_TEXT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bridgefuzz {

// Sixteen hexadecimal digits. IDs and corpus files are named by it, so it must never change.
std::string Fingerprint(std::string_view text);

// Without their ends, be they LF or CRLF.
std::vector<std::string_view> Lines(std::string_view text);
std::string_view Trim(std::string_view text, std::string_view characters = " \t\r\n");
std::string Lowercase(std::string_view text);

std::string ReplaceAll(std::string text, std::string_view part, std::string_view replacement);

// Keeps the start and the end of a text that is longer than `limit` bytes. It splits no character.
std::string Abridge(std::string_view text, size_t limit);

// Shows as \xNN each byte that is not UTF-8, and control characters other than tab and newline. XML
// forbids them, and a terminal would obey them.
std::string Printable(std::string_view text);

// A command line that a POSIX shell splits back into `words`.
std::string ShellCommand(const std::vector<std::string>& words);

// "1,234", and "1 finding" or "2 findings".
std::string Thousands(uint64_t number);
std::string Counted(uint64_t number, std::string_view noun, std::string_view plural = {});

}  // namespace bridgefuzz

#endif  // BASE_TEXT_H_
