#include "supervisor/session/earlier_results.h"

#include <unistd.h>

#include <cstdint>
#include <exception>
#include <map>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "reports/report_json.h"
#include "supervisor/project_file.h"
#include "supervisor/session/result_folder.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// What has been taken away of an earlier run's results.
class Withdrawn {
 public:
  void TakeReports(const fs::path& folder) {
    if (access(folder.c_str(), W_OK) != 0) return;  // It is new, or the session will refuse it.
    for (const char* name : kReportFiles) {
      const fs::path file = folder / name;
      if (fs::is_regular_file(file)) reports_[file] = ReadFile(file, SIZE_MAX);
    }
    RemoveReports(folder);
  }

  void TakeLink(const fs::path& link) {
    if (!fs::is_symlink(link)) return;
    link_ = link;
    target_ = fs::read_symlink(link);
    fs::remove(link);
  }

  // Unless something has taken its place.
  void PutBack() const {
    for (const auto& [file, text] : reports_) {
      if (!fs::exists(file)) WriteFile(file, text);
    }
    if (!link_.empty() && !fs::is_symlink(link_)) fs::create_directory_symlink(target_, link_);
  }

 private:
  std::map<fs::path, std::string> reports_;
  fs::path link_;
  fs::path target_;
};

// A campaign may be given files of the one before it, by way of the link that it is about to move.
void BypassLink(const fs::path& link, Options& options) {
  std::error_code absent;
  const fs::path target = fs::canonical(link, absent);
  if (absent) return;
  const auto bypass = [&target](auto& path) {
    if (path.empty()) return;
    std::error_code unusable;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), unusable);
    if (!unusable && IsInside(real, target)) path = real;
  };
  for (fs::path* path : {&options.baseline, &options.corpus, &options.known}) bypass(*path);
  for (std::string& fault : options.faults) {
    if (fault.find('/') != std::string::npos) bypass(fault);
  }
}

void AddErrorToReports(const fs::path& folder, const std::string& command, const char* error) {
  Report report = fs::exists(folder / "report.json") ? ReadReport(folder) : NewReport(command);
  if (report.verdict() == Verdict::kClean) RemoveReports(folder);
  report.errors.emplace_back(error);
  WriteReports(folder, report);
}

}  // namespace

int ReplaceEarlierResults(Options options, const std::string& command, bool is_campaign,
                          const std::function<int(const Options&)>& run) {
  const bool moves_link = is_campaign && options.out.empty();
  if (!moves_link && options.out.empty()) return run(options);
  const fs::path folder =
      moves_link ? NewResultFolder(OutFolderOf(FindProjectFile(options.config)), command)
                 : AbsoluteFolder(options.out);
  const fs::path link = folder.parent_path() / kLatestLink;

  Withdrawn withdrawn;
  try {
    if (moves_link) BypassLink(link, options);
    if (!options.baseline.empty()) ReadBaseline(options.baseline);
    moves_link ? withdrawn.TakeLink(link) : withdrawn.TakeReports(folder);
    const int code = run(options);
    if (code == 0) withdrawn.PutBack();
    return code;
  } catch (const InputError&) {
    withdrawn.PutBack();
    throw;
  } catch (const std::exception& error) {
    try {
      AddErrorToReports(folder, command, error.what());
      if (moves_link) PointLatestAt(folder);
    } catch (const std::exception& another) {
      Note(std::string("error: ") + another.what());
    }
    throw;
  }
}

}  // namespace bridgefuzz
