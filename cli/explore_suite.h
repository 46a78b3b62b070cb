#ifndef CLI_EXPLORE_SUITE_H_
#define CLI_EXPLORE_SUITE_H_

#include <vector>

#include "cli/session.h"

namespace bridgefuzz {

// Runs every sequence of up to `depth` moves, and then every interleaving of two. Without
// --keep-going it stops at the first finding.
void Explore(Session& session, const std::vector<Configuration>& configurations, int depth);

}  // namespace bridgefuzz

#endif  // CLI_EXPLORE_SUITE_H_
