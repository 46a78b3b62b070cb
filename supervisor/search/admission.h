#ifndef SUPERVISOR_SEARCH_ADMISSION_H_
#define SUPERVISOR_SEARCH_ADMISSION_H_

// Decides whether a candidate earns a place in the corpus, and in what form.

#include <functional>
#include <optional>

#include "base/process.h"
#include "supervisor/search/features.h"

namespace bridgefuzz {

// Runs a case. One that fails reaches nothing.
using Measure = std::function<Reached(const Case&)>;

// Reruns the goal's candidate, and cuts it down to what the goal needs, until the deadline. Gives
// that case if the goal then comes back once more, and covers all that both of its runs reached.
// Either way the goal no longer waits.
std::optional<Case> Admit(const FeatureSet::Goal& goal, FeatureSet& features,
                          const Measure& measure, Clock::time_point deadline);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_ADMISSION_H_
