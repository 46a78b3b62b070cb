#include "reports/report.h"

#include <algorithm>

#include "base/text.h"

namespace bridgefuzz {

std::filesystem::path Finding::Folder() const { return std::filesystem::path("findings") / id; }

std::optional<double> FaultScore::Median() const {
  if (seconds.size() <= trials / 2) return std::nullopt;
  return (seconds[(trials - 1) / 2] + seconds[trials / 2]) / 2;
}

std::optional<double> FaultScore::Worst() const {
  return seconds.size() == trials && trials > 0 ? std::optional(seconds.back()) : std::nullopt;
}

void Report::AddRun(const Run& run) {
  const auto same = std::ranges::find_if(runs, [&run](const Run& other) {
    return other.suite == run.suite && other.cell == run.cell && other.target == run.target;
  });
  if (same == runs.end()) {
    runs.push_back(run);
    return;
  }
  same->executions += run.executions;
  same->seconds += run.seconds;
  same->failures += run.failures;
  same->lines += run.lines;
  same->before_pruning += run.before_pruning;
}

void Report::AddOperationRuns(const OperationRuns& count) {
  const auto same = std::ranges::find(operation_runs, count.operation, &OperationRuns::operation);
  if (same == operation_runs.end()) return operation_runs.push_back(count);
  same->runs += count.runs;
}

Finding* Report::Find(std::string_view id) {
  const auto found = std::ranges::find(findings, id, &Finding::id);
  return found == findings.end() ? nullptr : &*found;
}

Verdict Report::verdict() const {
  if (!errors.empty()) return Verdict::kError;
  if (std::ranges::any_of(findings, [](const Finding& finding) {
        return finding.acceptance != Acceptance::kKnown;
      })) {
    return Verdict::kFindings;
  }
  const bool ran = std::ranges::any_of(runs, [](const Run& run) { return run.executions > 0; });
  return ran ? Verdict::kClean : Verdict::kError;
}

std::string_view VerdictName(Verdict verdict) {
  return verdict == Verdict::kClean ? "clean" : verdict == Verdict::kError ? "error" : "findings";
}

std::string FindingId(const Failure& failure) {
  return Fingerprint(failure.check + "\n" + failure.signature).substr(0, 8);
}

}  // namespace bridgefuzz
