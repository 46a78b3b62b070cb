#include "supervisor/search/parents.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fuzzers/case/costs.h"
#include "fuzzers/case/printer.h"

namespace bridgefuzz {
namespace {

// An edge is the bridge's own word that something is a special case. A transition is our guess.
constexpr double kEdgeWeight = 32;
constexpr double kOtherModeWeight = 0.2;
// A feature that does not come back must not keep its parent in front for good.
constexpr double kRunsPerDraw = 0.25;

}  // namespace

Parents::Record& Parents::RecordOf(Feature feature) {
  const auto [space, index] = feature;
  if (space >= records_.size()) records_.resize(space + 1);
  if (index >= records_[space].size()) records_[space].resize(index + 1);
  return records_[space][index];
}

void Parents::CountRun(const Reached& reached) {
  const std::scoped_lock lock(mutex_);
  for (const Feature feature : reached.features) ++RecordOf(feature).runs;
}

uint32_t Parents::RunsOf(Feature feature) {
  const std::scoped_lock lock(mutex_);
  return RecordOf(feature).runs;
}

void Parents::Add(const Case& input, Mode mode, std::span<const Feature> features) {
  if (input.operations.empty()) return;
  const size_t cost = CostOf(input);
  const std::scoped_lock lock(mutex_);
  bool is_best = false;
  for (const Feature feature : features) {
    Record& record = RecordOf(feature);
    if (record.parent != kNone && parents_[record.parent].cost <= cost) continue;
    if (record.parent == kNone) with_parents_.push_back(feature);
    record.parent = parents_.size();
    is_best = true;
  }
  if (is_best) parents_.push_back({PrintCase(input), mode, AreasOf(input), cost});
}

std::vector<std::string> Parents::Draw(const TargetSpec& target, Mode mode, size_t count,
                                       Random& random) {
  const std::scoped_lock lock(mutex_);
  std::vector<double> weights(parents_.size());
  for (const Feature feature : with_parents_) {
    const Record& record = RecordOf(feature);
    const Parent& parent = parents_[record.parent];
    if (!target.areas.HasAll(parent.areas)) continue;
    const double runs = 1 + record.runs + kRunsPerDraw * parent.draws;
    const double weight = (feature.space == Feature::kModelSpace ? 1 : kEdgeWeight) *
                          (parent.mode == mode ? 1 : kOtherModeWeight) / (runs * runs);
    weights[record.parent] = std::max(weights[record.parent], weight);
  }
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  std::vector<std::string> texts;
  while (texts.size() < count && !weights.empty() && weights.back() > 0) {
    const double point = weights.back() * std::ldexp(random.Below(1U << 30U), -30);
    Parent& parent = parents_[std::ranges::upper_bound(weights, point) - weights.begin()];
    ++parent.draws;
    texts.push_back(parent.text);
  }
  return texts;
}

}  // namespace bridgefuzz
