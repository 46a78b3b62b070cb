#include "supervisor/shards/carried_baseline.h"

#include <utility>

#include "base/errors.h"
#include "base/files.h"
#include "reports/report_json.h"

namespace bridgefuzz {

CarriedBaseline::CarriedBaseline(std::filesystem::path folder) : folder_(std::move(folder)) {
  CheckOutputFile(folder_ / "report.json");
  if (!std::filesystem::exists(folder_ / "report.json")) return;
  try {
    ReadReport(folder_);
    usable_ = true;
  } catch (const InputError& error) {
    damage_ = error.what();
  }
}

void CarriedBaseline::WarnIfDamaged(Session& session) const {
  if (damage_.empty()) return;
  session.AddWarning("the carried report is damaged, so there is no baseline: " + damage_);
}

// The report goes last, so that it never names a file that is not there.
void CarriedBaseline::Replace(const Session& session) const {
  for (const Finding& finding : session.Snapshot().findings) {
    std::filesystem::remove_all(folder_ / finding.Folder());
    for (const auto& [name, contents] : ReadTree(session.folder() / finding.Folder())) {
      WriteFile(folder_ / finding.Folder() / name, contents);
    }
  }
  WriteFile(folder_ / "report.json", ReadFile(session.folder() / "report.json"));
}

}  // namespace bridgefuzz
