#include "supervisor/suites/case_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/console.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/triage/leak_checks.h"
#include "supervisor/triage/triage.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

using Batch = std::vector<const CaseJob*>;

// A case may register classes, which a process cannot give back.
constexpr size_t kCasesPerProcess = 250;

// The jobs of a batch can share a process.
std::vector<Batch> SplitIntoBatches(const std::vector<CaseJob>& jobs, unsigned threads) {
  const size_t size =
      std::clamp<size_t>((jobs.size() + threads - 1) / threads, 1, kCasesPerProcess);
  std::vector<Batch> full;
  std::vector<Batch> open;
  for (const CaseJob& job : jobs) {
    auto batch = std::ranges::find_if(open, [&job](const Batch& other) {
      return other[0]->configuration.variant == job.configuration.variant &&
             other[0]->file->parsed.options == job.file->parsed.options;
    });
    if (batch == open.end()) batch = open.emplace(open.end());
    batch->push_back(&job);
    if (batch->size() < size) continue;
    full.push_back(std::move(*batch));
    open.erase(batch);
  }
  full.insert(full.end(), open.begin(), open.end());
  return full;
}

}  // namespace

void RunCases(Session& session, const std::string& suite, const std::vector<CaseJob>& jobs,
              const ReplaySettings& settings,
              const std::function<void(const CaseJob&, const Attempt&)>& on_attempt) {
  const std::vector<Batch> batches = SplitIntoBatches(jobs, session.options().jobs);
  for (const Batch& batch : batches) {
    session.binaries().Prepare({batch[0]->configuration.variant}, {kReplayBinary});
  }
  std::atomic<size_t> done = 0;
  ParallelFor(batches.size(), session.options().jobs, [&](size_t i) {
    const Variant& variant = batches[i][0]->configuration.variant;
    Replayer replayer(session, variant, settings);
    std::vector<Case> history;
    std::vector<Case> passed;
    for (const CaseJob* job : batches[i]) {
      if (replayer.fresh()) history.clear();
      history.push_back(job->configuration.Pin(job->file->parsed));
      const Clock::time_point start = Clock::now();
      const Attempt attempt = replayer.Run(history.back());
      session.AddRun({.suite = suite,
                      .cell = job->configuration.cell(),
                      .executions = 1,
                      .seconds = SecondsSince(start),
                      .failures = attempt.failure.has_value(),
                      .lines = attempt.lines});
      ShowProgress(
          fmt::format("{}: {} of {} cases", suite, Thousands(++done), Thousands(jobs.size())));
      if (on_attempt) on_attempt(*job, attempt);
      if (!attempt.failure) {
        passed.push_back(history.back());
        continue;
      }
      Print(fmt::format("FAILED {} ({}, {}): {}: {}", Shorten(job->file->path).string(),
                        ModeName(job->configuration.mode), job->configuration.variant.Preset(),
                        attempt.failure->check, attempt.failure->title));
      if (session.Sight(FindingId(*attempt.failure), job->configuration.cell())) {
        Investigate(session,
                    {suite, job->configuration, history, *attempt.failure, attempt.log, job->file});
      }
      history.pop_back();
    }
    const Attempt closing = replayer.Close();
    // A process in which a case has failed writes no profile, either.
    if (passed.size() < batches[i].size() &&
        (HasLeakChecks(variant) || settings.environment.contains("LLVM_PROFILE_FILE"))) {
      CheckLeaksAnew(session, suite, variant, std::move(passed), settings);
    } else if (!history.empty()) {
      InvestigateExit(session, suite, variant, history, closing);
    }
  });
  EndProgress();
}

std::vector<CaseJob> JobsFor(const std::vector<CaseFile>& files,
                             const std::vector<Configuration>& configurations) {
  std::vector<CaseJob> jobs;
  for (const CaseFile& file : files) {
    for (const Configuration& configuration : configurations) {
      if (Allows(file.parsed, configuration)) jobs.push_back({&file, configuration});
    }
  }
  return jobs;
}

void RunCommittedCases(Session& session, const std::vector<Configuration>& configurations) {
  std::vector<CaseFile> files = LoadCases(CommittedCases());
  for (CaseFile& file : files) {
    file.parsed = WithoutForeignAssertions(std::move(file.parsed), configurations.front());
  }
  for (const Configuration& configuration : configurations) {
    session.AddRun({.suite = "corpus", .cell = configuration.cell()});
  }
  RunCases(session, "corpus", JobsFor(files, configurations));
}

}  // namespace bridgefuzz
