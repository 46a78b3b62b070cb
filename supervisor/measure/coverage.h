#ifndef SUPERVISOR_MEASURE_COVERAGE_H_
#define SUPERVISOR_MEASURE_COVERAGE_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Writes an llvm-cov report of the lines of runtime/ that the cases run.
// Returns the exit code, or throws InputError or HarnessError.
int MeasureCoverage(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_MEASURE_COVERAGE_H_
