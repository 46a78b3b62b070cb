#include "fuzzers/case/scaling.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "fuzzers/case/costs.h"
#include "fuzzers/case/line_generator.h"
#include "fuzzers/case/repeats.h"

namespace bridgefuzz {
namespace {

// For 4, 8, ... 4,096. From 256 on, each gets about the same time.
constexpr auto kSizeWeights = std::to_array<size_t>({12, 16, 24, 24, 36, 28, 22, 11, 6, 3, 2});
constexpr size_t kUsualCost = 4'000;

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

// Every script of the case runs there, and the closing tears it down with what it still holds.
void MoveToAnotherRuntime(Case& edited, const CaseSpace& space, Random& random) {
  if (std::ranges::any_of(edited.operations,
                          [](const Operation& line) { return line.runtime.has_value(); }))
    return;
  const bool is_worker = random.OneIn(2) && CanDraw(SpecOf(Opcode::kStartWorker), space);
  const auto runtime = static_cast<NameId>(edited.names.size());
  edited.names.push_back({.text = {}, .kind = is_worker ? NameKind::kWorker : NameKind::kRuntime});
  for (Operation& line : edited.operations) {
    if (!line.spec().traits.Has(Trait::kAddressable)) continue;
    if (is_worker && !line.spec().threads.Has(Thread::kWorker)) continue;
    line.runtime = runtime;
    if (is_worker) line.thread = Thread::kWorker;
  }
  edited.operations.insert(
      edited.operations.begin(),
      {Action{is_worker ? Opcode::kStartWorker : Opcode::kStartRuntime, {runtime}}});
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

void ScaleUp(Case& edited, const CaseSpace& space, Random& random) {
  if (edited.operations.empty()) return;
  do {
    edited.rounds.push_back(DrawSize(random));
    (random.OneIn(3) ? RepeatSpan : MultiplyObjects)(edited, edited.rounds.size() - 1, random);
  } while (random.OneIn(6));
  // Beside so many lines, a few collections cost nothing.
  if (!random.OneIn(3)) LineGenerator(edited, space, random).CollectAll();
  if (space.areas.Has(Area::kRuntimes) && !random.OneIn(4))
    MoveToAnotherRuntime(edited, space, random);
  TidyRepeats(edited);
  // One of the dearest cases takes as long as dozens of the others.
  if (!random.OneIn(8)) LimitCost(edited, kUsualCost);
}

Case GenerateLargeCase(const CaseSpace& space, Random& random) {
  // There is time for only a few hundred of these. The core's operations are those that fill a
  // bridge's tables, and would be lost among the rest.
  CaseSpace narrowed = space;
  if (random.OneIn(2)) narrowed.areas = {Area::kCore};
  Case generated;
  LineGenerator generator(generated, narrowed, random);
  if (random.OneIn(2) && generator.Append({.creates = true})) {
    generator.Continue(1, generated.operations[0].arguments[0], 2 + random.Below(6));
  } else {
    generator.Insert(0, 3 + random.Below(10));
  }
  FitToSpace(generated, space);
  ScaleUp(generated, space, random);
  FitToSpace(generated, space);
  return generated;
}

void LimitCost(Case& edited, size_t cost) {
  while (!edited.rounds.empty() && CostOf(edited) > cost) {
    const int32_t largest = std::ranges::max(edited.rounds);
    std::ranges::replace(edited.rounds, largest, largest == 2 ? 1 : largest / 2 + 1);
    TidyRepeats(edited);
  }
}

}  // namespace bridgefuzz
