// One function for each row of docs/performance.md that is not about cases.

#ifndef BENCHMARKS_ROWS_H_
#define BENCHMARKS_ROWS_H_

#include "benchmarks/comparison.h"

namespace bridgefuzz {

// call_rows.cc. The first two take the path of `node` as their operand.
void CallVsKoffi(const Request& request);
void CallWithArguments(const Request& request);
void CanaryWeakMap(const Request& request);
void ArrayRoundTrip(const Request& request);

// collection_rows.cc
void ChurnVsFloor(const Request& request);
void CanaryGc(const Request& request);
void Handover(const Request& request);
void Growth(const Request& request);

// jobs_row.cc
void JobsScaling(const Request& request);

}  // namespace bridgefuzz

#endif  // BENCHMARKS_ROWS_H_
