#ifndef REPORTS_REPORT_JSON_H_
#define REPORTS_REPORT_JSON_H_

#include <filesystem>
#include <string>

#include "reports/description.h"
#include "reports/report.h"

namespace bridgefuzz {

// Logs stay in the findings' folders.
std::string RenderJson(const Report& report, const Location& location);

// Reads a result folder's report.json and logs. Throws InputError.
Report ReadReport(const std::filesystem::path& folder);

}  // namespace bridgefuzz

#endif  // REPORTS_REPORT_JSON_H_
