#ifndef SUPERVISOR_TRIAGE_EXPORT_H_
#define SUPERVISOR_TRIAGE_EXPORT_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Runs the cases that the operands name in each of their modes, and writes them as one spec. One
// that fails under `replay`, with the faults if any are given, is left out unless its spec fails.
// Returns the exit code, or throws InputError or HarnessError.
int ExportCases(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_EXPORT_H_
