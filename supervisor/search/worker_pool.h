#ifndef SUPERVISOR_SEARCH_WORKER_POOL_H_
#define SUPERVISOR_SEARCH_WORKER_POOL_H_

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "fuzzers/case/random.h"
#include "fuzzers/case/targets.h"
#include "supervisor/search/features.h"
#include "supervisor/search/fuzz_worker.h"

namespace bridgefuzz {

// What came of one case, or of one pack.
struct Execution {
  std::string text;
  bool failed = false;
  Reached reached = {};  // Nothing if it failed.
  PackLayout layout = {};
  std::vector<uint32_t> runs = {};  // Of each opcode.
  uint64_t lines = 0;
  double seconds = 0;
  uint64_t peak_memory = 0;  // Of its worker.
};

// Runs cases in libFuzzer processes. It keeps one for each job and a few more asleep, whatever the
// number of targets, so a run's memory follows from its jobs. Any thread may use it.
class WorkerPool {
 public:
  // Each new failure is investigated as a finding of `suite`, unless `on_failure` takes them all.
  WorkerPool(Session& session, std::string suite, std::vector<Variant> variants, uint64_t seed,
             std::function<void(FailedRun)> on_failure = {});

  // Runs a saved case.
  Execution Execute(const Configuration& configuration, Case input);
  // Has a worker make cases for the target, and run them as one.
  Execution Mutate(const Configuration& configuration, const TargetSpec& target,
                   std::vector<protocol::Breeding> cases, std::vector<Opcode> neglected);

  // Ends each process, after a last check for leaks.
  void Close();

  // The Feature::space of a build's edges.
  uint32_t SpaceOf(const Variant& variant) const;

 private:
  using Owned = std::unique_ptr<FuzzWorker>;

  // Cases that wait for CheckLeaksAnew(), which is worth a process only for many at once.
  struct Unchecked {
    WorkerKind kind;
    std::vector<std::string> cases;
  };

  Execution Run(const Configuration& configuration, OptionSet options, const TargetSpec* target,
                const protocol::Message& request, size_t cases_per_process);
  Owned Acquire(const WorkerKind& kind);
  void Release(Owned worker);
  void CheckLeaks(FuzzWorker& worker, bool last_chance);
  void CheckUnchecked(bool last_chance);
  void Report(const FuzzWorker& worker, const LoggedFailure& failed, const TargetSpec* target);

  Session& session_;
  const std::string suite_;
  const std::vector<Variant> variants_;
  const std::function<void(FailedRun)> on_failure_;
  const Clock::time_point started_at_ = Clock::now();

  std::mutex mutex_;
  Random random_;
  std::list<Owned> asleep_;  // The one that ran last comes first.
  size_t busy_ = 0;
  std::list<Unchecked> unchecked_;  // The one that has waited longest comes first.
  double unchecked_due_ = 2;        // In seconds from the start.
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_WORKER_POOL_H_
