#include "supervisor/triage/export.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/console.h"
#include "base/files.h"
#include "reports/spec_export.h"
#include "supervisor/session/case_files.h"
#include "supervisor/session/replayer.h"

namespace bridgefuzz {

int ExportFile(const Options& options) {
  const CaseFile file = LoadCase(options.operands[0]);
  const std::string path = file.path.string();
  CheckExportable(file.parsed, path);
  CheckOutputFile(options.output);
  Session session(options, "export", Session::Purpose::kCheck);

  std::vector<TracedRun> runs;
  for (const Configuration& configuration : ConfigurationsFor(file, session)) {
    if (std::ranges::count(runs, configuration.mode, &TracedRun::mode) > 0) continue;
    Attempt attempt = Replayer(session, configuration.variant).Run(configuration.Pin(file.parsed));
    if (attempt.failure) {
      Note(fmt::format("the case fails in {} ({}), so the spec ends at that step",
                       ModeName(configuration.mode), attempt.failure->title));
    }
    runs.push_back({configuration.mode, std::move(attempt.timeline)});
  }
  WriteFile(std::filesystem::absolute(options.output), ExportSpec(file.parsed, path, runs));
  Print(fmt::format("wrote {}", options.output.string()));
  return 0;
}

}  // namespace bridgefuzz
