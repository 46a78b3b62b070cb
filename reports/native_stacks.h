#ifndef REPORTS_NATIVE_STACKS_H_
#define REPORTS_NATIVE_STACKS_H_

// The stacks that a finding shows.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "reports/report.h"
#include "reports/stack_trace.h"

namespace bridgefuzz {

// A line as a symbolizer gives it, if it is the bridge's or the project's. The result has a short
// name, and a path from the root of the checkout or of the project if it is in one.
std::optional<CodeLine> OwnLine(const CodeLine& line, const OwnCode& code);

// Whether a line that OwnLine() gave is the project's.
bool IsProjects(const CodeLine& line, const OwnCode& code);

// Those of a sanitizer's report, or of the threads of a process that hung.
std::vector<NativeStack> StacksInLog(std::string_view log, const OwnCode& code);

// One entry of a timeline's ledger.
struct CallPosition {
  size_t step = 0;
  size_t entry = 0;
};

// The retains, releases or the dealloc that broke the rule, likeliest first. None if the failure is
// of a call that was never made. The entries must have their native stacks.
std::vector<CallPosition> OffendingCalls(const Failure& failure, const std::vector<Step>& timeline);

// Those of OffendingCalls() that have a frame to show, or else the object's last call that has.
std::vector<NativeStack> StacksOfCalls(const Failure& failure, const std::vector<Step>& timeline);

}  // namespace bridgefuzz

#endif  // REPORTS_NATIVE_STACKS_H_
