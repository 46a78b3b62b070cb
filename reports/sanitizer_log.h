#ifndef REPORTS_SANITIZER_LOG_H_
#define REPORTS_SANITIZER_LOG_H_

#include <optional>
#include <string>
#include <string_view>

#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

// The first report of a sanitizer or of libFuzzer in a process's log. The signature is its kind
// and the innermost functions of the bridge, with no address, line, argument or thread.
std::optional<Failure> ParseSanitizerLog(std::string_view log);

// Why a process died: its sanitizer's report, or else its exit status (128 + N for signal N).
Failure ExplainDeath(std::string_view log, int status);

// The log without libFuzzer's account of its progress.
std::string WithoutFuzzerChatter(std::string_view log);

}  // namespace bridgefuzz

#endif  // REPORTS_SANITIZER_LOG_H_
