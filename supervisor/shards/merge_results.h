#ifndef SUPERVISOR_SHARDS_MERGE_RESULTS_H_
#define SUPERVISOR_SHARDS_MERGE_RESULTS_H_

#include <string>
#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Makes the session's results those of `sources`, each a result folder or a shard's archive. One
// that cannot be read is an error, and the others are still merged. Their entries are added to the
// corpus that --corpus names, from which nothing is removed. It builds and runs nothing.
void MergeResults(Session& session, const std::vector<std::string>& sources);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SHARDS_MERGE_RESULTS_H_
