#ifndef SUPERVISOR_SEARCH_FUZZ_WORKER_H_
#define SUPERVISOR_SEARCH_FUZZ_WORKER_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "supervisor/session/worker.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {

// What a process is started with, and cannot change. It serves any target and mode that fit.
struct WorkerKind {
  bool operator==(const WorkerKind&) const = default;

  Variant variant;
  OptionSet options = {};
};

// A worker's history reaches back to the last leak check, so it holds the case that leaked.
inline constexpr size_t kCasesPerLeakCheck = 400;
inline constexpr double kSecondsPerLeakCheck = 10;

// The text of a case that a worker has run.
Case ParseFromWorker(const std::string& text);

// One libFuzzer process, which sleeps between requests. One thread at a time uses it.
class FuzzWorker {
 public:
  struct Answer {
    std::string text;  // Of the case that ran.
    protocol::CaseEnded ended = {};
    std::optional<LoggedFailure> failure = {};
  };

  FuzzWorker(Session& session, WorkerKind kind, uint64_t seed);

  // `request` is a Mutate or an Execute. It counts towards the `cases_per_process` after which
  // the process is replaced, unless that is 0.
  Answer Run(const protocol::Message& request, size_t cases_per_process);

  // Has LSan look, if it is time to or this is the `last_chance`. A leak ends the process.
  std::vector<LoggedFailure> CheckLeaks(bool last_chance);
  // The cases that have passed here, and that LSan can no longer look at; see leak_checks.h.
  std::vector<std::string> TakeUnchecked();

  // A failure that has just been returned, with the cases that led up to it.
  FailedRun Blame(const LoggedFailure& failed) const;
  Configuration LatestConfiguration() const;

  // Whether it has died, or should give way to a new process.
  bool IsSpent() const;
  const WorkerKind& kind() const { return kind_; }

 private:
  struct Earlier {
    std::string text;
    double began;  // In seconds of running cases.
  };

  std::vector<LoggedFailure> AwaitDeath();
  // What a failed case abandons would be reported.
  bool CanCheckLeaks() const { return !dead_ && failures_ == 0; }

  const WorkerKind kind_;
  Worker worker_;
  std::deque<Earlier> history_;  // Cases that passed, and then the latest.
  bool latest_failed_ = false;
  bool dead_ = false;
  uint64_t failures_ = 0;
  double budget_used_ = 0;
  std::vector<std::string> unchecked_;  // Cases that have passed since the last leak check.
  double seconds_ = 0;                  // Of running cases.
  // In those seconds. A slow target would otherwise be late in finding its first leak.
  double leak_check_due_ = 1;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_FUZZ_WORKER_H_
