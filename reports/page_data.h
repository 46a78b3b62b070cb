#ifndef REPORTS_PAGE_DATA_H_
#define REPORTS_PAGE_DATA_H_

// Lays out the pictures of index.html. The template only draws them.

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "reports/report.h"

namespace bridgefuzz {

// A row for each step, with a column for each thread and then one for each object.
nlohmann::json LayOutTimeline(const Finding& finding);

// Coverage, throughput and memory over time.
nlohmann::json LayOutCharts(const Report& report);

}  // namespace bridgefuzz

#endif  // REPORTS_PAGE_DATA_H_
