#ifndef SUPERVISOR_SUITES_EXPLORE_SUITE_H_
#define SUPERVISOR_SUITES_EXPLORE_SUITE_H_

#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Runs every sequence of up to `depth` moves, and then every interleaving of two. Without
// --keep-going it stops at the first finding.
void Explore(Session& session, const std::vector<Configuration>& configurations, int depth);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_EXPLORE_SUITE_H_
