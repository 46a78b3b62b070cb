#ifndef REPORTS_MERGE_H_
#define REPORTS_MERGE_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "reports/report.h"

namespace bridgefuzz {

struct NamedReport {
  std::string name;  // For messages.
  Report report;
};

// Adds the parts to `merged`, with an error for each missing or repeated shard and for a mix of
// commits. Of the findings that share an ID, the most reliable and then the shortest one stays.
// Returns, for each ID, the index of the part that it came from.
std::map<std::string, size_t> MergeReports(const std::vector<NamedReport>& parts, Report& merged);

}  // namespace bridgefuzz

#endif  // REPORTS_MERGE_H_
