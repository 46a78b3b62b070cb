#include "supervisor/session/result_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <mutex>
#include <utility>

#include "base/errors.h"
#include "base/files.h"
#include "reports/report_json.h"
#include "reports/writers.h"
#include "supervisor/session/locations.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// In the order of kReportFiles.
constexpr std::array kRenderers = {RenderJson, RenderSarif, RenderJunit, RenderMarkdown,
                                   RenderHtml};
static_assert(kRenderers.size() == kReportFiles.size());

std::string Now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts = {};
  std::array<char, 64> text = {};
  std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts));
  return text.data();
}

}  // namespace

Report NewReport(std::string command) {
  Report report;
  report.command = std::move(command);
  report.started = Now("%Y-%m-%dT%H:%M:%SZ");
  return report;
}

fs::path NewResultFolder(const fs::path& parent, std::string_view command) {
  return parent / fmt::format("{}-{}-{}", Now("%Y%m%d-%H%M%S"), command, getpid());
}

void WriteReports(const fs::path& folder, const Report& report) {
  const Location location = StoredLocation(folder, report.environment);
  for (size_t i = 0; i < kReportFiles.size(); ++i) {
    WriteFile(folder / kReportFiles[i], kRenderers[i](report, location));
  }
}

void RemoveReports(const fs::path& folder) {
  for (const char* name : kReportFiles) {
    if (fs::is_regular_file(folder / name)) fs::remove(folder / name);
  }
}

void PointLatestAt(const fs::path& folder) {
  std::error_code ignored;  // The link is a convenience.
  const fs::path link = folder.parent_path() / fmt::format(".{}-{}", kLatestLink, getpid());
  fs::create_directory_symlink(folder.filename(), link, ignored);
  fs::rename(link, folder.parent_path() / kLatestLink, ignored);
  fs::remove(link, ignored);
}

void RemoveResultFolder(const fs::path& folder) {
  std::error_code ignored;
  const fs::path link = folder.parent_path() / kLatestLink;
  if (fs::read_symlink(link, ignored) == folder.filename()) fs::remove(link, ignored);
  fs::remove(folder, ignored);
}

const Report& ReadBaseline(const fs::path& folder) {
  static std::mutex mutex;
  static std::map<fs::path, Report> read;
  const std::scoped_lock lock(mutex);
  if (!read.contains(folder)) read.emplace(folder, ReadReport(folder));
  return read.at(folder);
}

// Unlike other output files, it may be a device or a pipe.
void CheckSummaryFile(const fs::path& file, const fs::path& results) {
  const auto refuse = [&file](std::string_view reason) {
    throw InputError(fmt::format("--summary: cannot write {}: {}", file.string(), reason));
  };
  std::error_code ignored;
  const fs::path absolute = fs::absolute(file).lexically_normal();
  if (!file.has_filename() || fs::is_directory(file, ignored) || IsInside(results, absolute)) {
    refuse("it is a folder");
  }
  const bool is_new = !fs::exists(file, ignored);
  if (is_new && IsInside(results, absolute.parent_path()) &&
      !fs::exists(absolute.parent_path(), ignored)) {
    return;
  }
  const fs::path written = is_new ? fs::absolute(file).parent_path() / "." : file;
  if (access(written.c_str(), W_OK) != 0) {
    refuse(errno == ENOENT ? "there is no such folder" : std::strerror(errno));
  }
}

void AppendSummary(const fs::path& file, const fs::path& results, const Report& report) {
  const std::string text = RenderMarkdown(report, StoredLocation(results, report.environment));
  std::ofstream summary(file, std::ios::app);
  if (!(summary << text << std::flush)) {
    throw HarnessError(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
  }
}

}  // namespace bridgefuzz
