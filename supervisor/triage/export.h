#ifndef SUPERVISOR_TRIAGE_EXPORT_H_
#define SUPERVISOR_TRIAGE_EXPORT_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Runs the case that the operand names in each of its modes, and writes it as a spec.
// Returns the exit code, or throws InputError or HarnessError.
int ExportCases(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_EXPORT_H_
