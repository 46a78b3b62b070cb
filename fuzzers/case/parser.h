#ifndef FUZZERS_CASE_PARSER_H_
#define FUZZERS_CASE_PARSER_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

enum class Strictness : uint8_t {
  kStrict,   // Refuses a name that nothing creates, which in a person's case is a typing error.
  kLenient,  // Accepts it; its lines will be skipped.
};

struct ParseError {
  // "a.case:3:7: unknown operation 'dorp'; did you mean 'drop'?"
  std::string ToString() const;

  std::string file;
  int line = 0;    // From 1, or 0 if the error concerns the whole file.
  int column = 0;  // In characters, from 1.
  std::string message;
};

struct ParseResult {
  std::optional<Case> parsed;
  ParseError error;  // Valid if `parsed` is empty.
};

ParseResult ParseCase(std::string_view text, Strictness strictness,
                      std::string_view file = "<case>");

// Never reads more than the size limit, whatever the file is.
ParseResult ReadCase(const std::filesystem::path& path, Strictness strictness);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_PARSER_H_
