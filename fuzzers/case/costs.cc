#include "fuzzers/case/costs.h"

#include <vector>

#include "fuzzers/case/repeats.h"

namespace bridgefuzz {
namespace {

size_t CostOfAction(const Action& action) {
  using enum Opcode;
  switch (action.opcode) {
    case kGc:
      return action.As<GcKind>(0) == GcKind::kMinor ? kCollectionCost / 4 : kCollectionCost;
    case kSettle:
      return 3 * kCollectionCost;
    case kTurn:
      return 2;
    case kExercise:
    case kExtend:
      return 2 * kCollectionCost;
    case kAwait:
    case kStartRuntime:
    case kStartWorker:
    case kSpawn:
      return 15 * kCollectionCost;
    default:
      return 1;
  }
}

}  // namespace

size_t CostOf(const Operation& line) {
  const size_t of_thread = line.group || line.thread == Thread::kWorker ? 3 : 0;
  return of_thread + CostOfAction(line) + (line.nested ? CostOfAction(*line.nested) : 0);
}

size_t CostOf(const Case& input) {
  const std::vector<int32_t> runs = CountRuns(input);
  size_t cost = 0;
  for (size_t i = 0; i < runs.size(); ++i) cost += runs[i] * CostOf(input.operations[i]);
  return cost;
}

}  // namespace bridgefuzz
