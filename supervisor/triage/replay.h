#ifndef SUPERVISOR_TRIAGE_REPLAY_H_
#define SUPERVISOR_TRIAGE_REPLAY_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Runs the saved cases that the operands name, or with --target a parser's inputs.
// Returns the exit code, or throws InputError or HarnessError.
int ReplayFiles(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_REPLAY_H_
