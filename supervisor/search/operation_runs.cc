#include "supervisor/search/operation_runs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "fuzzers/case/line_generator.h"

namespace bridgefuzz {
namespace {

// With fewer lines for each operation, a rare one may be missing by chance.
constexpr uint64_t kLinesForEach = 1'000;

constexpr size_t kMostNeglected = 8;

bool CanRun(const OperationSpec& spec, const CaseSpace& space) {
  return CanDraw(spec, space) && CanCarryOut(spec, space.capabilities);
}

}  // namespace

std::vector<Opcode> LeastRun(const TargetSpec& target, const Configuration& configuration,
                             std::span<const uint64_t> runs) {
  const CaseSpace space = {.areas = target.areas,
                           .capabilities = configuration.contract().capabilities};
  std::vector<Opcode> opcodes;
  for (const OperationSpec& spec : AllOperations()) {
    // A chain cannot make the arguments of a project's method.
    if (CanRun(spec, space) && spec.area != Area::kProject) opcodes.push_back(spec.opcode);
  }
  std::ranges::stable_sort(opcodes, {},
                           [&](Opcode opcode) { return runs[static_cast<size_t>(opcode)]; });
  opcodes.resize(std::min(opcodes.size(), kMostNeglected));
  return opcodes;
}

void ReportOperationRuns(Session& session, std::span<const TargetSpec* const> targets,
                         std::span<const Configuration> configurations,
                         std::span<const uint64_t> runs) {
  CaseSpace space = {.areas = {}, .capabilities = configurations.front().contract().capabilities};
  for (const TargetSpec* target : targets) space.areas = space.areas | target->areas;
  std::vector<OperationRuns> counts;
  std::vector<std::string> missing;
  for (const OperationSpec& spec : AllOperations()) {
    if (!CanRun(spec, space)) continue;
    counts.push_back({Usage(spec), runs[static_cast<size_t>(spec.opcode)]});
    if (counts.back().runs == 0) missing.push_back("`" + Usage(spec) + "`");
  }
  session.Edit([&](Report& report) {
    for (const OperationRuns& count : counts) report.AddOperationRuns(count);
  });
  if (missing.empty() || std::reduce(runs.begin(), runs.end()) < kLinesForEach * counts.size())
    return;
  session.AddWarning(fmt::format("these operations never ran, so nothing is known of them: {}",
                                 fmt::join(missing, ", ")));
}

}  // namespace bridgefuzz
