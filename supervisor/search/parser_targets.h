#ifndef SUPERVISOR_SEARCH_PARSER_TARGETS_H_
#define SUPERVISOR_SEARCH_PARSER_TARGETS_H_

// The fuzz targets whose input is any bytes, for the parsers that we wrote.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

struct ParserTarget {
  std::string_view name;
  std::string_view help;
  const char* binary;
  std::string_view seeds;  // A folder, from the root.
};

inline constexpr auto kParserTargets = std::to_array<ParserTarget>({
    {"case-parser", "any bytes as a case", "fuzz_case_parser", "corpora/seeds"},
    {"type-encoding", "any bytes as a type encoding", "fuzz_type_encoding",
     "fuzzers/targets/type_encodings"},
});

// They have no mode and use no V8, so one build serves.
inline const Variant kParserVariant{"14", "asan"};

// Each for `seconds`, or for --runs.
void FuzzParsers(Session& session, const std::vector<const ParserTarget*>& parsers, double seconds,
                 uint64_t seed);

void ReplayParserInputs(Session& session, const ParserTarget& parser,
                        const std::vector<std::filesystem::path>& inputs);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_PARSER_TARGETS_H_
