#ifndef SUPERVISOR_SUITES_FAULT_PROOFS_H_
#define SUPERVISOR_SUITES_FAULT_PROOFS_H_

#include "reports/description.h"
#include "supervisor/options.h"

namespace bridgefuzz {

// Each planted fault's proof case must pass as the runtime is, and fail with the patch. It must
// fail with the ID that each release in compatibility/ gave it.
Tally ProveFaults(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_FAULT_PROOFS_H_
