#ifndef REPORTS_SANITIZER_LOG_H_
#define REPORTS_SANITIZER_LOG_H_

#include <optional>
#include <string>
#include <string_view>

#include "fuzzers/case/outcome.h"
#include "reports/stack_trace.h"

namespace bridgefuzz {

// The first report of a sanitizer or of libFuzzer in a process's log. The signature is its kind
// and the innermost functions of the bridge, with no address, line, argument or thread. A frame in
// a project's sources counts as the bridge's do, and the title gives its file and line. Of several
// leaks, this is the first; ParseLeaks() has them all.
std::optional<Failure> ParseSanitizerLog(std::string_view log, const OwnCode& code = {});

// Why a process died: its sanitizer's report, or else its exit status (128 + N for signal N).
Failure ExplainDeath(std::string_view log, int status, const OwnCode& code = {});

// Whether a stack in the log gives a line of `file`. Without debug information it would lack its
// inlined frames too, and IDs would change.
bool HasFrameWithLine(std::string_view log, std::string_view file);

// The log without libFuzzer's account of its progress.
std::string WithoutFuzzerChatter(std::string_view log);

}  // namespace bridgefuzz

#endif  // REPORTS_SANITIZER_LOG_H_
