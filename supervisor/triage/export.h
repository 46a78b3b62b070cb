#ifndef SUPERVISOR_TRIAGE_EXPORT_H_
#define SUPERVISOR_TRIAGE_EXPORT_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Runs the cases that the operands name in each of their modes, and writes them as one spec.
// Returns the exit code, or throws InputError or HarnessError.
int ExportCases(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_EXPORT_H_
