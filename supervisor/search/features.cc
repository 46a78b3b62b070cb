#include "supervisor/search/features.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace bridgefuzz {
namespace {

constexpr uint8_t kMostAbsences = 3;

}  // namespace

bool Reached::Has(Feature feature) const { return std::ranges::binary_search(features, feature); }

Reached Reached::SharedWith(const Reached& other) const {
  Reached shared;
  std::ranges::set_intersection(features, other.features, std::back_inserter(shared.features));
  return shared;
}

FeatureSet::Record FeatureSet::RecordOf(Feature feature) const {
  const auto [space, index] = feature;
  return space < records_.size() && index < records_[space].size() ? records_[space][index]
                                                                   : Record{};
}

FeatureSet::Record& FeatureSet::EditRecord(Feature feature) {
  const auto [space, index] = feature;
  if (space >= records_.size()) records_.resize(space + 1);
  if (index >= records_[space].size()) records_[space].resize(index + 1);
  return records_[space][index];
}

bool FeatureSet::Covers(const Reached& reached) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(reached.features,
                             [this](Feature feature) { return RecordOf(feature).covered; });
}

size_t FeatureSet::Cover(const Reached& reached) {
  const std::scoped_lock lock(mutex_);
  size_t gained = 0;
  for (const Feature feature : reached.features) {
    if (std::exchange(EditRecord(feature).covered, true)) continue;
    waiting_.erase(feature);
    ++gained;
  }
  return gained;
}

Reached FeatureSet::Wanted(const Reached& reached) const {
  const std::scoped_lock lock(mutex_);
  Reached wanted{.skipped = reached.skipped, .in_pack = reached.in_pack};
  for (const Feature feature : reached.features) {
    const Record record = RecordOf(feature);
    if (record.covered || record.absences[reached.in_pack] >= kMostAbsences) continue;
    const auto origin = reached.origins.find(feature);
    const bool has_origin = origin != reached.origins.end();
    const auto waiting = waiting_.find(feature);
    if (waiting != waiting_.end() && (waiting->second->layout.empty() || !has_origin)) continue;
    wanted.features.push_back(feature);
    if (has_origin) wanted.origins.insert(*origin);
  }
  return wanted;
}

bool FeatureSet::Offer(Candidate candidate) {
  const auto offered = std::make_shared<const Candidate>(std::move(candidate));
  const std::scoped_lock lock(mutex_);
  bool any_arrived = false;
  for (const Feature feature : offered->fresh.features) {
    if (RecordOf(feature).covered) continue;
    const auto [place, arrived] = waiting_.emplace(feature, offered);
    if (arrived) arrivals_[feature.space == Feature::kModelSpace].push_back(feature);
    any_arrived |= arrived;
    if (offered->input.operations.size() < place->second->input.operations.size()) {
      place->second = offered;
    }
  }
  return any_arrived;
}

std::optional<FeatureSet::Goal> FeatureSet::TakeGoal() {
  const std::scoped_lock lock(mutex_);
  ++goals_taken_;
  for (size_t i = 0; i < arrivals_.size(); ++i) {
    std::vector<Feature>& arrivals = arrivals_[(goals_taken_ + i) % arrivals_.size()];
    while (!arrivals.empty()) {
      const auto found = waiting_.find(arrivals.back());
      arrivals.pop_back();
      if (found != waiting_.end()) return Goal{found->first, found->second};
    }
  }
  return std::nullopt;
}

void FeatureSet::DidNotComeBack(Feature feature, bool in_pack) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.erase(feature) > 0) ++EditRecord(feature).absences[in_pack];
}

size_t FeatureSet::CountCovered(uint32_t space) const {
  const std::scoped_lock lock(mutex_);
  return space < records_.size() ? std::ranges::count(records_[space], true, &Record::covered) : 0;
}

size_t FeatureSet::CountWaiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

}  // namespace bridgefuzz
