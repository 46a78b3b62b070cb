#ifndef SUPERVISOR_TRIAGE_LEAK_CHECKS_H_
#define SUPERVISOR_TRIAGE_LEAK_CHECKS_H_

// LSan cannot look at a process in which a case has failed: the process is dead, or holds what that
// case abandoned. The cases that passed in it are then *unchecked*, and must run again elsewhere.

#include <string>
#include <vector>

#include "supervisor/session/replayer.h"

namespace bridgefuzz {

// Whether LSan looks at the processes of this build.
bool HasLeakChecks(const Variant& variant);

// Runs unchecked cases in fresh processes, and investigates what fails or leaks as findings of
// `suite`. The cases have the same options, and each names one mode.
void CheckLeaksAnew(Session& session, const std::string& suite, const Variant& variant,
                    std::vector<Case> unchecked, const ReplaySettings& settings = {.trace = false});

// Deals with what Replayer::Close() gave, for a process in which all of `history` passed.
void InvestigateExit(Session& session, const std::string& suite, const Variant& variant,
                     const std::vector<Case>& history, const Attempt& closing);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_LEAK_CHECKS_H_
