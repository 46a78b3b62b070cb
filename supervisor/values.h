#ifndef SUPERVISOR_VALUES_H_
#define SUPERVISOR_VALUES_H_

// Reads the values of flags. Each throws InputError with what to write instead.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/mode.h"
#include "reports/report.h"

namespace bridgefuzz {

// "90", "90s", "1.5m", "1h30m" or "500ms".
double ParseSeconds(std::string_view text);

uint64_t ParseNumber(std::string_view text, uint64_t minimum, uint64_t maximum);

// "2/4"
Shard ParseShard(std::string_view text);

// Splits at commas, and leaves out blanks.
std::vector<std::string> ParseList(std::string_view text);

// A list of modes, or "all".
std::vector<Mode> ParseModes(std::string_view text);

// The choice that `word` names, in any letter case.
std::string ParseChoice(std::string_view word, std::string_view noun,
                        std::span<const std::string_view> choices);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_VALUES_H_
