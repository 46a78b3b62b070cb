#include "supervisor/triage/leak_checks.h"

#include <fmt/format.h>

#include <utility>

#include "supervisor/triage/triage.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

void InvestigateEach(Session& session, const std::string& suite, const Variant& variant,
                     const std::vector<Case>& history, const Attempt& failed) {
  const Configuration configuration{history.back().modes.at(0), variant};
  session.AddRun({.suite = suite, .cell = configuration.cell(), .failures = 1});
  for (const Attempt& each : failed.PerFailure()) {
    if (!session.Sight(FindingId(*each.failure), configuration.cell())) continue;
    Investigate(session, {suite, configuration, history, *each.failure, each.log});
  }
}

}  // namespace

bool HasLeakChecks(const Variant& variant) {
  const OutsideBridge* bridge = variant.outside();
  return variant.sanitizer == "asan" && OperatingSystem() == "Linux" &&
         (bridge == nullptr || bridge->is_self());
}

void CheckLeaksAnew(Session& session, const std::string& suite, const Variant& variant,
                    std::vector<Case> unchecked, const ReplaySettings& settings) {
  std::vector<std::vector<Case>> waiting;
  waiting.push_back(std::move(unchecked));
  while (!waiting.empty()) {
    std::vector<Case> cases = std::move(waiting.back());
    waiting.pop_back();
    if (cases.empty()) continue;
    const Attempt attempt = Replayer(session, variant, settings).RunAlone(cases);
    if (!attempt.failure || attempt.at_exit) {
      InvestigateExit(session, suite, variant, cases, attempt);
      continue;
    }
    // One has failed this time, so those on either side of it are still unchecked.
    waiting.emplace_back(cases.begin() + static_cast<ptrdiff_t>(attempt.cases), cases.end());
    cases.resize(attempt.cases);
    InvestigateEach(session, suite, variant, cases, attempt);
    cases.pop_back();
    waiting.push_back(std::move(cases));
  }
}

void InvestigateExit(Session& session, const std::string& suite, const Variant& variant,
                     const std::vector<Case>& history, const Attempt& closing) {
  if (!closing.failure) return;
  InvestigateEach(session, suite, variant, history, closing);
  if (HasLeakChecks(variant) && !IsMemoryLeak(*closing.failure) &&
      IsAccepted(session, *closing.failure)) {
    session.AddError(
        fmt::format("LSan could not look for leaks in {}: the known finding {} ends "
                    "the process first",
                    variant.Preset(), FindingId(*closing.failure)));
  }
}

}  // namespace bridgefuzz
