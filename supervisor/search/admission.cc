#include "supervisor/search/admission.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzzers/case/shrinker.h"
#include "reports/report.h"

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
  std::vector<Case> starts = {LinesLeadingTo(plain, origin, fresh.skipped)};
  AddOnce(starts, LinesLeadingTo(plain, {.last_line = origin.last_line}, fresh.skipped));
  AddOnce(starts, plain);
  AddOnce(starts, candidate.input);
  return starts;
}

}  // namespace

std::optional<Case> Admit(const FeatureSet::Goal& goal, FeatureSet& features,
                          const Measure& measure, Clock::time_point deadline) {
  Reached latest;  // Of the last run.
  Reached best;    // Of the last run that had the goal.
  const auto reaches_goal = [&](const Case& input) {
    latest = measure(input);
    if (latest.Has(goal.feature)) best = latest;
    return latest.Has(goal.feature);
  };

  const std::vector<Case> starts = StartingPoints(goal);
  const auto start = std::ranges::find_if(starts, reaches_goal);
  if (start == starts.end()) {
    // That was a rerun of the whole candidate, so it speaks for its other features too.
    for (const Feature feature : goal.candidate->fresh.features) {
      if (!latest.Has(feature)) features.DidNotComeBack(feature);
    }
    return std::nullopt;
  }

  Case trimmed = TrimCase(*start, reaches_goal, deadline).shrunk;
  RenameCanonically(trimmed);
  const Reached stable = best.SharedWith(measure(trimmed));
  if (!stable.Has(goal.feature)) {
    features.DidNotComeBack(goal.feature);
    return std::nullopt;
  }
  // Another job may have covered it all meanwhile.
  return features.Cover(stable) > 0 ? std::optional(std::move(trimmed)) : std::nullopt;
}

}  // namespace bridgefuzz
