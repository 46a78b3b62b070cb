#ifndef SUPERVISOR_SEARCH_OPERATION_RUNS_H_
#define SUPERVISOR_SEARCH_OPERATION_RUNS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "fuzzers/case/targets.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// The few operations of the target that have run least, from `runs` by opcode.
std::vector<Opcode> LeastRun(const TargetSpec& target, const Configuration& configuration,
                             std::span<const uint64_t> runs);

// Reports how often each operation that the targets can draw really ran. If
// the campaign was long enough for that to mean something, it warns of those that never did.
void ReportOperationRuns(Session& session, std::span<const TargetSpec* const> targets,
                         std::span<const Configuration> configurations,
                         std::span<const uint64_t> runs);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_OPERATION_RUNS_H_
