#include "supervisor/search/admission.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "fuzzers/case/shrinker.h"
#include "reports/report.h"
#include "supervisor/search/pack_members.h"

namespace bridgefuzz {
namespace {

// From the cheapest to the candidate itself. A case without options runs in any warm process, and
// the same way each time.
std::vector<Case> StartingPoints(const FeatureSet::Goal& goal) {
  const Candidate& candidate = *goal.candidate;
  Case plain = candidate.input;
  plain.options = {};
  const Reached& fresh = candidate.fresh;
  const Origin origin =
      fresh.origins.contains(goal.feature) ? fresh.origins.at(goal.feature) : Origin{};
  Case once = plain;
  std::ranges::fill(once.rounds, 1);
  std::vector<Case> starts = {LinesLeadingTo(once, origin, fresh.skipped)};
  AddOnce(starts, LinesLeadingTo(once, {.last_line = origin.last_line}, fresh.skipped));
  AddOnce(starts, LinesLeadingTo(plain, origin, fresh.skipped));
  AddOnce(starts, LinesLeadingTo(plain, {.last_line = origin.last_line}, fresh.skipped));
  AddOnce(starts, plain);
  AddOnce(starts, candidate.input);
  return starts;
}

}  // namespace

std::optional<Case> Admit(const FeatureSet::Goal& goal, FeatureSet& features,
                          const Measure& measure, Clock::time_point deadline) {
  const bool in_pack = goal.candidate->fresh.in_pack;
  Reached latest;          // Of the last run.
  std::set<Feature> seen;  // In any run.
  Reached best;            // Of the last run that had the goal.
  const auto reaches_goal = [&](const Case& input) {
    latest = measure(input);
    for (const Feature feature : goal.candidate->fresh.features) {
      if (latest.Has(feature)) seen.insert(feature);
    }
    if (latest.Has(goal.feature)) best = latest;
    return latest.Has(goal.feature);
  };

  std::vector<Case> starts;
  if (goal.candidate->layout.empty()) {
    starts = StartingPoints(goal);
  } else if (std::optional<Case> narrowed = NarrowPack(*goal.candidate, reaches_goal)) {
    starts = {*std::move(narrowed)};
  }
  const auto start = std::ranges::find_if(starts, reaches_goal);
  if (start == starts.end()) {
    // Every line of the candidate has run again, so that speaks for its other features too.
    for (const Feature feature : goal.candidate->fresh.features) {
      if (feature == goal.feature || !seen.contains(feature))
        features.DidNotComeBack(feature, in_pack);
    }
    return std::nullopt;
  }

  Case trimmed = TrimCase(*start, reaches_goal, deadline).shrunk;
  RenameCanonically(trimmed);
  const Reached stable = best.SharedWith(measure(trimmed));
  if (!stable.Has(goal.feature)) {
    features.DidNotComeBack(goal.feature, in_pack);
    return std::nullopt;
  }
  // Another job may have covered it all meanwhile.
  return features.Cover(stable) > 0 ? std::optional(std::move(trimmed)) : std::nullopt;
}

}  // namespace bridgefuzz
