#ifndef SUPERVISOR_TRIAGE_REDUCTION_H_
#define SUPERVISOR_TRIAGE_REDUCTION_H_

// Makes a failure smaller, and measures how reliable it is, by running real processes.

#include <optional>
#include <string>
#include <vector>

#include "supervisor/session/replayer.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// Cases for one fresh process, of which the last one fails. Usually there is just that one.
struct Reproducer {
  std::vector<Case> cases;
  Attempt attempt;  // That failed.
  bool flaky = false;
  bool cut_short = false;  // The time ran out while it was being shrunk.
};

struct Rate {
  int reproduced = 0;
  int attempts = 0;
};

class Reducer {
 public:
  Reducer(Session& session, Variant variant) : session_(session), variant_(std::move(variant)) {}

  // Runs the cases a few times, until they fail in any way. If they have `hung` once for the whole
  // timeout, a short one will do.
  std::optional<Reproducer> Confirm(const std::vector<Case>& cases, bool hung = false);

  // Runs it just once, and without a timeline if it is long.
  std::optional<Reproducer> RunOnce(const Case& input);

  // For a failure that the last of `history` does not show alone: looks for the same failure after
  // the cases before it, and leaves out as many of those as it can.
  std::optional<Reproducer> ConfirmWithHistory(const std::vector<Case>& history,
                                               const Failure& failure);

  // Shrinks each case while the same failure holds. The result has failed in a fresh process.
  Reproducer Shrink(const Reproducer& reproducer, double seconds);

  // Up to ten attempts, and fewer if they are slow.
  Rate Measure(const Reproducer& reproducer);
  Rate Measure(const Reproducer& reproducer, Clock::time_point deadline);

 private:
  Attempt RunAlone(const std::vector<Case>& cases, bool impatient);
  void NotePace(const Case& input, Clock::time_point start);
  // When a run of it would end, if it began at `start`.
  Clock::time_point EndOf(const Case& input, Clock::time_point start) const;

  std::optional<Reproducer> Try(std::vector<Case> cases, const Failure& failure, int tries,
                                bool impatient = false);
  std::optional<Reproducer> ShrinkWarm(const Reproducer& reproducer, Clock::time_point deadline);
  Reproducer ShrinkCold(Reproducer reproducer, Clock::time_point deadline);

  Session& session_;
  const Variant variant_;
  Clock::duration per_line_ = {};  // In the slowest run of a long case.
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_REDUCTION_H_
