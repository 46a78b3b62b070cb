#ifndef SUPERVISOR_SESSION_RESULT_FOLDER_H_
#define SUPERVISOR_SESSION_RESULT_FOLDER_H_

// The reports of a result folder, and the link `latest` among the folders of out/.

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "reports/report.h"

namespace bridgefuzz {

// Each of them gives the verdict.
inline constexpr std::array kReportFiles = {"report.json", "report.sarif", "junit.xml",
                                            "summary.md", "index.html"};
inline constexpr char kLatestLink[] = "latest";

// That of a command that starts now.
Report NewReport(std::string command);
// A name in `parent` for the results of a command that has no --out.
std::filesystem::path NewResultFolder(const std::filesystem::path& parent,
                                      std::string_view command);

// Each throws if it cannot do so for every file.
void WriteReports(const std::filesystem::path& folder, const Report& report);
void RemoveReports(const std::filesystem::path& folder);

void PointLatestAt(const std::filesystem::path& folder);
// Removes a folder that NewResultFolder() named, if it is empty, and a link to it.
void RemoveResultFolder(const std::filesystem::path& folder);

// The report as it was at the first call, since --out may name the same folder. Throws InputError.
const Report& ReadBaseline(const std::filesystem::path& folder);

// Throws InputError unless --summary can append to `file` once the folder `results` has been made.
void CheckSummaryFile(const std::filesystem::path& file, const std::filesystem::path& results);
// Throws HarnessError.
void AppendSummary(const std::filesystem::path& file, const std::filesystem::path& results,
                   const Report& report);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_RESULT_FOLDER_H_
