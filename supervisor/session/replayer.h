#ifndef SUPERVISOR_SESSION_REPLAYER_H_
#define SUPERVISOR_SESSION_REPLAYER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/outcome.h"
#include "supervisor/session/session.h"
#include "supervisor/session/worker.h"

namespace bridgefuzz {

struct Attempt {
  // A copy for its failure, and one for each of the other leaks. None if it passed.
  std::vector<Attempt> PerFailure() const;
  // Makes the leak of this ID the failure, if it is among the others. Returns whether the failure
  // then has the ID.
  bool Prefer(const std::string& id);

  std::optional<Failure> failure = {};
  std::vector<SkippedLine> skipped = {};
  std::vector<Interleaving> interleavings = {};
  std::vector<Step> timeline = {};  // Up to the step that failed or crashed.
  size_t lines = 0;                 // That ran. Unknown after a crash.
  std::string log = {};             // Only with a failure.
  size_t cases = 1;                 // How many of a sequence ran.
  bool disturbed = false;
  bool at_exit = false;  // Every case passed, and then teardown or LSan failed.
  std::vector<LoggedFailure> other_leaks = {};  // If the failure is the first of several.
};

struct ReplaySettings {
  bool trace = true;
  bool batched = false;
  bool impatient = false;  // Calls a line a hang after a second or two.
  std::map<std::string, std::string> environment = {};
  Binaries::PlanEdit edit_plan = {};
};

// Runs cases in one process of a variant, and starts another when that one dies or does not fit.
// Each case runs in the first mode that it names.
class Replayer {
 public:
  Replayer(Session& session, Variant variant, ReplaySettings settings = {});

  Attempt Run(const Case& input);

  // Ends the process, which tears down and looks for leaks, unless a case has failed in it.
  Attempt Close();

  // Runs them in a fresh process until one fails, and closes it.
  Attempt RunAlone(std::span<const Case> sequence);

  // Whether the next case of the same options would be a process's first.
  bool fresh() const { return worker_ == nullptr; }

 private:
  void Conclude(const Case& input, protocol::Replayed& reply, Attempt& attempt);

  Session& session_;
  const Variant variant_;
  const ReplaySettings settings_;
  std::unique_ptr<Worker> worker_;
  OptionSet options_;  // Of `worker_`.
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_REPLAYER_H_
