#include "supervisor/triage/shrink.h"

#include <fmt/format.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/session/case_files.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

constexpr double kDefaultShrinkSeconds = 120;

}  // namespace

int ShrinkFile(const Options& options) {
  const CaseFile file = LoadCase(options.operands[0]);
  CheckOutputFile(options.output);
  Session session(options, "shrink", Session::Purpose::kCheck);
  for (const Configuration& configuration : ConfigurationsFor(file, session)) {
    Reducer reducer(session, configuration.variant);
    const std::optional<Reproducer> confirmed = reducer.Confirm({configuration.Pin(file.parsed)});
    if (!confirmed) continue;

    const Reproducer shrunk =
        reducer.Shrink(*confirmed, options.seconds.value_or(kDefaultShrinkSeconds));
    const CaseFile saved{options.output, shrunk.cases.back(), std::nullopt};
    Dossier dossier =
        Compile(session, "shrink", configuration, shrunk, reducer.Measure(shrunk), &saved);
    WriteFile(std::filesystem::absolute(options.output), dossier.attachments.at("shrunk.case"));
    session.Record(std::move(dossier.finding), {});
    Print(fmt::format("shrunk {} to {}, in {}", Counted(file.parsed.operations.size(), "operation"),
                      saved.parsed.operations.size(), options.output.string()));
    return 0;
  }
  throw InputError(fmt::format("{} does not fail, so there is nothing to shrink{}",
                               file.path.string(),
                               options.faults.empty() ? "; does it need a --fault?" : ""));
}

}  // namespace bridgefuzz
