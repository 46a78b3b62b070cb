#ifndef SUPERVISOR_SEARCH_LANE_H_
#define SUPERVISOR_SEARCH_LANE_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "supervisor/search/feed.h"
#include "supervisor/session/worker.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {

// One target on one variant, for some modes, with its share of a campaign. It keeps a libFuzzer
// process, which sleeps between turns, and replaces it when it dies. One thread at a time uses it.
class Lane {
 public:
  struct Plan {
    const TargetSpec* target;
    Variant variant;
    std::vector<Mode> modes;
    uint64_t seed = 0;
    // Just one of these two is set.
    double seconds = 0;
    uint64_t runs = 0;
    // If set, it is told of each failure, and none is investigated.
    std::function<void(Suspect)> on_failure = {};
  };

  struct Gauges {
    uint64_t executions = 0;  // Of mutations. Loading does not count, here or in `seconds`.
    double seconds = 0;
    uint64_t edges = 0;
    uint64_t transitions = 0;
    uint64_t peak_memory = 0;
  };

  Lane(Session& session, Feed& feed, Plan plan);

  // Loads part of the feed and fuzzes for a moment, or until a failure, which it investigates if
  // it is new. The last turn checks for leaks and ends the process.
  void TakeTurn();

  // Adds what it has run so far to the report, modes that never ran included.
  void ReportRuns();

  bool finished() const { return finished_; }
  double FractionDone() const;
  // How far it would be after one more turn, counting the cost of a process if it needs one.
  double FractionAfterTurn() const;
  const Plan& plan() const { return plan_; }
  const Gauges& gauges() const { return gauges_; }

 private:
  // What is known of the current process.
  struct Life {
    ScratchFolder output;  // Where libFuzzer writes the inputs that it keeps.
    std::unique_ptr<Worker> worker;
    std::deque<size_t> undelivered;   // Entries that were sent, and have not begun.
    std::deque<std::string> history;  // Cases that passed, and then the one that is running.
    uint64_t cases = 0;
    uint64_t cases_since_leak_check = 0;
    uint64_t failures = 0;
    uint64_t last_turn_runs = 0;
  };

  struct Running {
    Mode mode;
    std::optional<size_t> entry;  // If it is being loaded.
    Clock::time_point since;
  };

  bool HasWorkLeft();
  double TurnSeconds() const;
  void Start();
  protocol::Turn NextTurn();
  void Exchange(const protocol::Turn& turn);
  void Begin(protocol::CaseBegan began);
  void StopClock();
  void EndTurn(const protocol::TurnEnded& ended);
  void Harvest();
  void Fail(const Failure& failure, const std::optional<Running>& culprit);

  Session& session_;
  Feed& feed_;
  const Plan plan_;
  Feed::Cursor cursor_;
  std::unique_ptr<Life> life_;
  uint64_t lives_ = 0;
  std::optional<Running> running_;
  std::map<Mode, Run> unreported_;
  std::map<Mode, uint64_t> executions_;
  Gauges gauges_;
  size_t overtime_turns_ = 0;
  bool finished_ = false;
  // In seconds of fuzzing. A slow target would otherwise be late in finding its first leak.
  double leak_check_due_ = 1;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_LANE_H_
