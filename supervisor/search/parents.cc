#include "supervisor/search/parents.h"

#include "fuzzers/case/printer.h"

namespace bridgefuzz {

void Parents::Add(const Case& input, Mode mode) {
  Parent parent{PrintCase(input), mode, AreasOf(input)};
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0; i < kTargets.size(); ++i) {
    if (kTargets[i].areas.HasAll(parent.areas)) by_target_[i].push_back(parents_.size());
  }
  parents_.push_back(std::move(parent));
}

// Most cases have only core operations, and would displace what a target is for. So of two, the
// one with more areas wins.
std::optional<Parents::Parent> Parents::Draw(const TargetSpec& target, Random& random) const {
  const std::scoped_lock lock(mutex_);
  const std::vector<size_t>& indexes = by_target_[&target - kTargets.data()];
  if (indexes.empty()) return std::nullopt;
  const Parent& first = parents_[random.Pick(indexes)];
  const Parent& second = parents_[random.Pick(indexes)];
  return second.areas.size() > first.areas.size() ? second : first;
}

}  // namespace bridgefuzz
