#ifndef FUZZERS_EXECUTOR_EXECUTOR_H_
#define FUZZERS_EXECUTOR_EXECUTOR_H_

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "bridges/bridge.h"
#include "fuzzers/case/case.h"
#include "fuzzers/case/mode.h"
#include "fuzzers/case/outcome.h"
#include "fuzzers/case/repeats.h"
#include "fuzzers/scheduling/watchdog.h"

namespace bridgefuzz {

struct ExecutorOptions {
  // How long one line may take.
  std::chrono::milliseconds hang_timeout = std::chrono::seconds(10);
  // Called on the watchdog's thread, with every thread's stack. The line is still stuck, so this
  // should end the process. If it is empty or returns, the stacks are printed and the process
  // aborts.
  std::function<void(const Failure&, const std::string& stacks)> on_hang = {};
};

struct RunOptions {
  bool trace = false;  // Fills Outcome::timeline, at some cost.
  // Neighbouring lines of one thread share one visit to it, and one check of the census and the
  // counters. Retain counts are still checked after each.
  bool batched = false;
  // Whether a case starts again if it meets a collection that it did not ask for. One with `repeat`
  // blocks or exercises may allocate too much to avoid that, and does so only for the sake of its
  // assertions, or if it is `strict`.
  bool reruns = true;
  // Called after each line, with what it was about. The closing has no line.
  std::function<void(const Origin&)> on_line = {};
  // When tracing, these are called on the main thread before and after each step, so that a
  // timeline survives a crash. Before, a step has only `operation`, `thread` and `text`. A
  // compound line begins again at each `progress`, on its own thread.
  std::function<void(const Step&)> on_step_begin = {};
  std::function<void(const Step&)> on_step = {};
  // The case met a collection that it did not ask for. It starts again, and so do its steps.
  std::function<void()> on_rerun = {};
  // A call at which to trap, for a debugger. Only the built-in bridge can.
  std::optional<NthCall> stop_at = {};
};

// Runs cases on a bridge, and shows the model what it saw. Used on the main thread.
class Executor {
 public:
  explicit Executor(std::unique_ptr<Bridge> bridge, ExecutorOptions options = {});

  const Bridge& bridge() const { return *bridge_; }

  // The bridge must have `mode`; the case's own `mode` line is the caller's business. Every thread
  // is idle when this returns. After a failure it can be called again if Outcome::reusable says so.
  Outcome Run(const Case& input, Mode mode, const RunOptions& options = {});

  // Ends the warm runtimes; the next case starts its own. Call it before LSan looks for leaks: it
  // does not scan V8's pages, and so takes what only they point to for lost.
  void EndRuntimes() { bridge_->EndRuntimes(); }

 private:
  Outcome RunOnce(const Expansion& input, Mode mode, const RunOptions& options);

  Watchdog watchdog_;
  const std::unique_ptr<Bridge> bridge_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_EXECUTOR_H_
