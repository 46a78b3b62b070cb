#include "fuzzers/executor/executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "fuzzers/case/targets.h"
#include "fuzzers/executor/case_run.h"

namespace bridgefuzz {
namespace {

// A case that allocates more than the young space holds meets a stray collection every time. The
// model allows for one, so the last attempt stands.
constexpr int kAttempts = 3;

}  // namespace

Executor::Executor(std::unique_ptr<Bridge> bridge, ExecutorOptions options)
    : watchdog_(options.hang_timeout,
                [this, on_hang = std::move(options.on_hang)](const Failure& failure,
                                                             const std::string& own_stacks) {
                  const std::string outside = bridge_->OutsideStacks();
                  const std::string& stacks = outside.empty() ? own_stacks : outside;
                  if (on_hang) on_hang(failure, stacks);
                  fmt::print(stderr, "hang: {}\n{}", failure.title, stacks);
                  std::abort();
                }),
      bridge_(std::move(bridge)) {}

Outcome Executor::RunOnce(const Expansion& input, Mode mode, const RunOptions& options) {
  std::optional<CaseRun> run(std::in_place, input, mode, *bridge_, watchdog_, options);
  Outcome outcome = run->Run();
  if (!run->HasLeaked() || options.trace || !outcome.reusable) return outcome;

  // Walking the stack at each retain is too slow for every case.
  const RunOptions traced = {.trace = true};
  run.emplace(input, mode, *bridge_, watchdog_, traced);
  Outcome again = run->Run();
  outcome.reusable = again.reusable;
  if (run->HasLeaked()) outcome.failure = std::move(again.failure);
  return outcome;
}

Outcome Executor::Run(const Case& input, Mode mode, const RunOptions& options) {
  const Expansion expansion = Expand(input);
  const auto asserts = [](const Operation& line) {
    return line.spec().traits.Has(Trait::kAssertion);
  };
  const bool is_large = !(AreasOf(input) & AreaSet{Area::kScale, Area::kSurface}).empty();
  const bool reruns = options.reruns &&
                      (!is_large || input.strict || std::ranges::any_of(input.operations, asserts));
  for (int attempt = 1;; ++attempt) {
    bridge_->Prepare(mode);
    watchdog_.Watch("start", std::nullopt);
    Outcome outcome = RunOnce(expansion, mode, options);
    watchdog_.Rest();

    const bool found_bug = outcome.failure && outcome.failure->check != Check::kExpect;
    if (!outcome.disturbed || found_bug || !reruns || attempt == kAttempts) return outcome;
    if (options.on_rerun) options.on_rerun();
  }
}

}  // namespace bridgefuzz
