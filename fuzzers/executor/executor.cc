#include "fuzzers/executor/executor.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <utility>

#include "bridges/builtin/lifetime.h"
#include "bridges/builtin/project_classes.h"
#include "bridges/builtin/script_api.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/executor/case_run.h"
#include "fuzzers/scheduling/scheduler.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

// A case that allocates more than the young space holds meets a stray collection every time. The
// model allows for one, so the last attempt stands.
constexpr int kAttempts = 3;

Watchdog::Handler AbortAfter(Watchdog::Handler on_hang) {
  return [on_hang = std::move(on_hang)](const Failure& failure, const std::string& stacks) {
    if (on_hang) on_hang(failure, stacks);
    fmt::print(stderr, "hang: {}\n{}", failure.title, stacks);
    std::abort();
  };
}

struct WarmRuntime {
  std::unique_ptr<Driver> driver;
  std::string reported_mode;
};

WarmRuntime StartRuntime(Mode mode) {
  std::unique_ptr<Driver> driver = Driver::Start(kFirstRuntime, mode);
  std::string reported = ReportedMode(driver->runtime());
  return {std::move(driver), std::move(reported)};
}

}  // namespace

struct Executor::State {
  explicit State(ExecutorOptions options)
      : stressed(!(options.options & kCollectorOptions).empty()),
        watchdog(options.hang_timeout, AbortAfter(std::move(options.on_hang))) {}

  const bool stressed;
  Watchdog watchdog;
  std::map<Mode, WarmRuntime> runtimes;
};

Executor::Executor(ExecutorOptions options) {
  bridge::Initialize(V8Flags(options.options));
  ClaimThread({});
  Scheduler::Get();
  NativeSide::Prepare();
  if (const std::optional<std::string> error = bridge::Declare(ScriptApi())) {
    fmt::print(stderr, "the bridge refused the fixtures' declarations: {}\n", *error);
    std::abort();
  }
  DeclareProjectMetadata();
  ReflectOnProject();
  state_ = std::make_unique<State>(std::move(options));
}

Executor::~Executor() { bridge::DrainThreadCaches(); }

void Executor::CheckProject() {
  const std::unique_ptr<Driver> driver = Driver::Start(kFirstRuntime, Mode::kRootedExtended);
  const std::string problem = driver->runtime().Evaluate("fuzzCheckScripts()").value_or("");
  if (!problem.empty()) RefuseProject(problem);
}

void Executor::EndRuntimes() { state_->runtimes.clear(); }

bool Executor::Supports(Mode mode) {
  return mode != Mode::kResurrecting || bridge::SupportsMode(bridge::LifetimeMode::kResurrecting);
}

Outcome Executor::Run(const Case& input, Mode mode, const RunOptions& options) {
  for (int attempt = 1;; ++attempt) {
    state_->watchdog.Watch("start", std::nullopt);
    WarmRuntime& warm = state_->runtimes[mode];
    if (warm.driver == nullptr) warm = StartRuntime(mode);

    std::optional<CaseRun> run;
    Outcome outcome = run.emplace(input, mode, *warm.driver, state_->watchdog, options).Run();
    outcome.reported_mode = warm.reported_mode;
    outcome.disturbed = run->met_stray_collection() && !state_->stressed;
    const bool keep = run->left_warm() && !input.options.Has(Option::kFreshRuntime);
    run.reset();
    // What a failed case left on the main queue must not run during the next.
    if (outcome.failure && outcome.reusable) warm.driver->runtime().RunReadyTasks();
    if (!outcome.reusable) std::ignore = warm.driver.release();
    if (!keep) warm.driver.reset();
    state_->watchdog.Rest();

    const bool found_bug = outcome.failure && outcome.failure->check != Check::kExpect;
    if (!outcome.disturbed || found_bug || attempt == kAttempts) return outcome;
    if (options.on_rerun) options.on_rerun();
  }
}

}  // namespace bridgefuzz
