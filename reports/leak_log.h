#ifndef REPORTS_LEAK_LOG_H_
#define REPORTS_LEAK_LOG_H_

// One report of LSan lists all that a process has lost, for however many bugs.

#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/outcome.h"
#include "reports/stack_trace.h"

namespace bridgefuzz {

struct LoggedFailure {
  Failure failure;
  std::string log;
};

bool OpensLeakReport(std::string_view line);

// The leaks of the log's first report, each with only its own stacks. None if there is no report.
//
// A direct leak is memory that nothing points to, and is told from others by its stack. An indirect
// one is pointed to by leaked memory alone: it hangs off a direct leak, or is in a cycle. Those of
// a project count as one leak for each function through which its code was entered, unless a direct
// leak came of that too. Others count only if there is nothing else.
std::vector<LoggedFailure> ParseLeaks(std::string_view log, const OwnCode& code = {});

// Whether LSan reported it.
bool IsMemoryLeak(const Failure& failure);

}  // namespace bridgefuzz

#endif  // REPORTS_LEAK_LOG_H_
