#ifndef SUPERVISOR_TRIAGE_DEBUGGER_H_
#define SUPERVISOR_TRIAGE_DEBUGGER_H_

#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Runs the cases once to see how the last one fails, and again under gdb or lldb, which stops at
// the call that broke the rule. Gives the exit code.
int Debug(Session& session, const Variant& variant, std::vector<Case> cases);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_DEBUGGER_H_
