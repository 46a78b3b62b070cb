#ifndef SUPERVISOR_TRIAGE_SHRINK_H_
#define SUPERVISOR_TRIAGE_SHRINK_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Shrinks the case that the operand names, in the first configuration where it fails.
// Returns the exit code, or throws InputError or HarnessError.
int ShrinkFile(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_SHRINK_H_
