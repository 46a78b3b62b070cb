#ifndef REPORTS_SANITIZER_LOG_H_
#define REPORTS_SANITIZER_LOG_H_

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

// A project's files.
using OwnSources = std::span<const std::filesystem::path>;

// The first report of a sanitizer or of libFuzzer in a process's log. The signature is its kind
// and the innermost functions of the bridge, with no address, line, argument or thread. A frame in
// `sources` counts as the bridge's do, and the title gives its file and line.
std::optional<Failure> ParseSanitizerLog(std::string_view log, OwnSources sources = {});

// Why a process died: its sanitizer's report, or else its exit status (128 + N for signal N).
Failure ExplainDeath(std::string_view log, int status, OwnSources sources = {});

// The log without libFuzzer's account of its progress.
std::string WithoutFuzzerChatter(std::string_view log);

}  // namespace bridgefuzz

#endif  // REPORTS_SANITIZER_LOG_H_
