#include "fuzzers/case/scaling.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "fuzzers/case/costs.h"
#include "fuzzers/case/repeats.h"

namespace bridgefuzz {
namespace {

// For 4, 8, ... 4,096. From 256 on, each gets about the same time.
constexpr auto kSizeWeights = std::to_array<size_t>({12, 16, 24, 24, 36, 28, 22, 11, 6, 3, 2});

bool CreatesObject(const Operation& line) {
  return line.spec().CreatesName() && line.spec().area != Area::kRuntimes;
}

// One object alone leaves many that meet the same few others. All of them make many small graphs.
void MultiplyObjects(Case& edited, size_t block, Random& random) {
  std::vector<Operation*> creations;
  for (Operation& line : edited.operations) {
    if (CreatesObject(line)) creations.push_back(&line);
  }
  if (creations.empty()) return;
  if (random.OneIn(2)) creations = {random.Pick(creations)};
  for (Operation* line : creations) line->repeat = block;
}

// The lines that end a case are what it was kept for, so a span mostly takes them in.
void RepeatSpan(Case& edited, size_t block, Random& random) {
  std::vector<Operation>& lines = edited.operations;
  const size_t end = random.OneIn(3) ? 1 + random.Below(lines.size()) : lines.size();
  const size_t length = random.OneIn(4) ? end : 1 + random.Below(std::min<size_t>(end, 6));
  for (size_t i = end - length; i < end; ++i) lines[i].repeat = block;
}

}  // namespace

int32_t DrawSize(Random& random) {
  size_t rest = random.Below(std::reduce(kSizeWeights.begin(), kSizeWeights.end()));
  int32_t power = 4;
  for (size_t i = 0; rest >= kSizeWeights[i]; rest -= kSizeWeights[i++]) power *= 2;
  const auto above = static_cast<int32_t>(2 + random.Below(power / 4));
  const auto offsets = std::to_array<int32_t>({-1, 0, 1, 1, 2, 2, above, above});
  return power + random.Pick(offsets);
}

void ScaleUp(Case& edited, Random& random) {
  if (edited.operations.empty()) return;
  do {
    edited.rounds.push_back(DrawSize(random));
    (random.OneIn(2) ? MultiplyObjects : RepeatSpan)(edited, edited.rounds.size() - 1, random);
  } while (random.OneIn(6));
  TidyRepeats(edited);
}

void LimitCost(Case& edited, size_t cost) {
  while (!edited.rounds.empty() && CostOf(edited) > cost) {
    const int32_t largest = std::ranges::max(edited.rounds);
    std::ranges::replace(edited.rounds, largest, largest == 2 ? 1 : largest / 2 + 1);
    TidyRepeats(edited);
  }
}

}  // namespace bridgefuzz
