#ifndef SUPERVISOR_TRIAGE_REGRESSION_H_
#define SUPERVISOR_TRIAGE_REGRESSION_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Saves the finding or case that the operand names as a regression case.
// Returns the exit code, or throws InputError or HarnessError.
int SaveRegression(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_REGRESSION_H_
