#ifndef FUZZERS_EXECUTOR_EXECUTOR_H_
#define FUZZERS_EXECUTOR_EXECUTOR_H_

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "fuzzers/case/case.h"
#include "fuzzers/case/mode.h"
#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

struct ExecutorOptions {
  // V8's flags come from these (V8Flags), so every case of the process must have the same.
  OptionSet options = {};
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
  // When tracing, these are called on the main thread before and after each step, so that a
  // timeline survives a crash. Before, a step has only `operation`, `thread` and `text`.
  std::function<void(const Step&)> on_step_begin = {};
  std::function<void(const Step&)> on_step = {};
  // The case met a collection that it did not ask for. It starts again, and so do its steps.
  std::function<void()> on_rerun = {};
};

// Runs cases on real runtimes, which it keeps warm, one for each mode. It starts the bridge, so a
// process makes only one, on the main thread, and uses it there.
class Executor {
 public:
  explicit Executor(ExecutorOptions options);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  // Whether this build's V8 has the mode.
  static bool Supports(Mode mode);

  // `mode` must be supported; the case's own `mode` line is the caller's business. Every thread is
  // idle when this returns. After a failure it can be called again if Outcome::reusable says so.
  Outcome Run(const Case& input, Mode mode, const RunOptions& options = {});

  // Ends the process with exit code 2 if a script of the project does not load. The constructor has
  // done the same for its classes.
  static void CheckProject();

  // Ends the warm runtimes; the next case starts its own. Call it before LSan looks for leaks: it
  // does not scan V8's pages, and so takes what only they point to for lost.
  void EndRuntimes();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_EXECUTOR_H_
