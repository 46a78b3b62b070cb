#include "supervisor/suites/gate_suite.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/console.h"
#include "supervisor/search/fuzz.h"
#include "supervisor/suites/case_suite.h"
#include "supervisor/suites/explore_suite.h"
#include "supervisor/suites/self_test.h"
#include "supervisor/suites/spec_suite.h"
#include "supervisor/suites/stress_suite.h"
#include "supervisor/suites/unit_suite.h"
#include "supervisor/triage/triage.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

constexpr double kDefaultGateSeconds = 600;
constexpr double kStressShare = 0.5;  // Of the time for fuzzing, on top of it.

// Checks the report itself, so that no stage can pass by doing nothing.
void RequireEveryCell(Session& session, std::initializer_list<std::string_view> suites,
                      const std::vector<Configuration>& configurations) {
  const Report report = session.Snapshot();
  for (const std::string_view suite : suites) {
    for (const Configuration& configuration : configurations) {
      const bool ran = std::ranges::any_of(report.runs, [&](const Run& run) {
        return run.suite == suite && run.cell == configuration.cell() && run.executions > 0;
      });
      if (ran) continue;
      session.AddError(fmt::format("{} did not run in {}", suite,
                                   DescribeCell(configuration.cell(), report.environment)));
    }
  }
}

// The stages that any bridge can have.
void RunCasesAndStress(Session& session, const std::vector<Configuration>& configurations) {
  Note("gate: seeds and regressions");
  RunCommittedCases(session, configurations);
  Note("gate: fuzzing");
  Fuzz(session, configurations, kDefaultGateSeconds);
  Note("gate: stress");
  RunStress(session, FindScenarios({}, configurations[0].variant), configurations,
            kStressShare * session.options().seconds.value_or(kDefaultGateSeconds));
  RequireEveryCell(session, {"corpus", "fuzz", "stress"}, configurations);
}

}  // namespace

void RunGate(Session& session, const std::vector<Configuration>& configurations) {
  if (configurations[0].variant.outside()) {
    RunCasesAndStress(session, configurations);
    return RecheckBaseline(session);
  }
  const std::vector<Variant> variants = VariantsOf(configurations);
  const Specs project_specs = ProjectSpecs();
  session.binaries().Prepare(variants, {kFuzzBinary, kReplayBinary, kHostBinary, kStressBinary});
  if (configurations.size() < Select({}, Everything()).size() ||
      !session.options().targets.empty() || session.options().objects ||
      session.options().depth < Options().depth) {
    session.AddWarning("flags narrowed this gate, so it does not speak for every configuration");
  }

  Note("gate: self-tests");
  RunSelfTests(session, configurations, false);
  if (IsArchive()) {
    session.AddWarning("an archive has no unit tests; the gate of a checkout runs them");
  } else {
    Note("gate: unit tests");
    RunUnitTests(session, variants);
  }
  Note("gate: specs");
  RunSpecs(session, OwnSpecs(), configurations, false);
  if (!project_specs.files.empty()) RunSpecs(session, project_specs, configurations, false);
  RunCasesAndStress(session, configurations);
  Note("gate: exhaustive search");
  std::vector<Configuration> under_asan = configurations;
  std::erase_if(under_asan, [](const Configuration& x) { return x.variant.sanitizer != "asan"; });
  Explore(session, under_asan, session.options().depth);

  RequireEveryCell(session, {"self-test", "spec"}, configurations);
  RequireEveryCell(session, {"explore"}, under_asan);
  RecheckBaseline(session);
}

}  // namespace bridgefuzz
