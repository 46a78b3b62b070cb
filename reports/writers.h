#ifndef REPORTS_WRITERS_H_
#define REPORTS_WRITERS_H_

#include <filesystem>
#include <string>

#include "reports/description.h"
#include "reports/report.h"

namespace bridgefuzz {

std::string RenderJunit(const Report& report, const Location& location);

// Stays well under the 1 MiB that GitHub allows a step's summary.
std::string RenderMarkdown(const Report& report, const Location& location);

// One page that loads nothing else.
std::string RenderHtml(const Report& report, const Location& location);

// For code scanning. It has a result for each finding.
std::string RenderSarif(const Report& report, const Location& location);

}  // namespace bridgefuzz

#endif  // REPORTS_WRITERS_H_
