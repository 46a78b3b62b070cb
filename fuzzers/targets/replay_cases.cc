// Runs saved cases.
//
//   replay_cases CASE...        each in those of its modes that this V8 has; aborts at a failure
//     --stop-at-call=OBJECT:KIND:N   traps in the last case, at its Nth such call: a:released:2
//     --stop-at-step=N               traps in the last case, before its Nth step
//   replay_cases --supervised   speaks protocol.h
//   replay_cases --check-project  exits with 2 if a class, method or script is amiss
//   replay_cases --defect=NAME  commits one of sanitizers/defects.h

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <utility>

#include "fuzzers/case/parser.h"
#include "fuzzers/case/repeats.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/targets/arguments.h"
#include "fuzzers/targets/subject.h"
#include "fuzzers/targets/supervisor_link.h"
#include "sanitizers/defects.h"

namespace bridgefuzz {
namespace {

class Replayer {
 public:
  explicit Replayer(SupervisorLink* link) : link_(link) {}

  // The first case decides V8's flags.
  Executor& ExecutorFor(const Case& input, uint32_t hang_milliseconds = 0) {
    if (!executor_) {
      options_ = input.options;
      ExecutorOptions options{
          .on_hang = [link = link_](const Failure& failure, const std::string& stacks) {
            ExitWithFailure(link, failure, stacks);
          }};
      if (hang_milliseconds > 0)
        options.hang_timeout = std::chrono::milliseconds(hang_milliseconds);
      executor_.emplace(subject::Start(options_), std::move(options));
    }
    if (input.options != options_) ExitWithUsageError("one process cannot change its options");
    return *executor_;
  }

 private:
  SupervisorLink* const link_;
  OptionSet options_;
  std::optional<Executor> executor_;
};

Case Checked(ParseResult result) {
  if (!result.parsed) ExitWithUsageError(result.error.ToString());
  return std::move(*result.parsed);
}

void Serve() {
  SupervisorLink link;
  Replayer replayer(&link);
  bool any_failed = false;
  while (const std::optional<protocol::Message> message = link.Receive()) {
    const auto& request = std::get<protocol::Replay>(*message);
    const Case input = Checked(ParseCase(request.text, Strictness::kLenient));
    Executor& executor = replayer.ExecutorFor(input, request.hang_milliseconds);

    protocol::Replayed reply;
    reply.outcome = RunOrRefuse(
        &link, executor, input, input.modes.at(0),
        {.trace = request.trace,
         .batched = request.batched,
         .on_step_begin = [&](const Step& step) { link.Send(protocol::StepReport{step, false}); },
         .on_step = [&](const Step& step) { link.Send(protocol::StepReport{step, true}); },
         .on_rerun = [&] { link.Send(protocol::Rerun{}); }});
    any_failed |= reply.outcome.failure.has_value();
    const bool reusable = reply.outcome.reusable;
    link.Send(reply);
    if (!reusable) break;
  }
  // The executor abandons what a failed case leaves behind, which LSan would report.
  if (any_failed) std::_Exit(EXIT_SUCCESS);
}

std::optional<NthCall> CallToStopAt(std::span<char*> arguments, const Case& input) {
  const auto values = ArgumentValues(arguments, "--stop-at-call=");
  if (values.empty()) return std::nullopt;
  std::istringstream fields{std::string(values.back())};
  std::string object;
  std::string kind;
  int ordinal = 0;
  std::getline(std::getline(fields, object, ':'), kind, ':') >> ordinal;
  const auto& kinds = LedgerEntry::kKindNames;
  return NthCall{{static_cast<LedgerEntry::Kind>(std::ranges::find(kinds, kind) - kinds.begin()),
                  static_cast<NameId>(std::ranges::find(input.names, object, &Name::text) -
                                      input.names.begin())},
                 ordinal};
}

// `stops` are the flags that say where to trap.
RunOptions NarratedRun(std::span<char*> stops, const Case& input, int& steps) {
  const auto values = ArgumentValues(stops, "--stop-at-step=");
  const int stop = values.empty() ? 0 : std::stoi(std::string(values.back()));
  return {.trace = true,
          .on_step_begin =
              [&steps, stop, begun = 0](const Step& step) mutable {
                if (std::exchange(begun, steps + 1) == steps + 1) return;
                std::fprintf(stderr, "  %s\n", step.text.c_str());
                if (begun == stop) __builtin_debugtrap();
              },
          .on_step = [&steps](const Step&) { ++steps; },
          .on_rerun = [&steps] { steps = 0; },
          .stop_at = CallToStopAt(stops, Expand(input).flat)};
}

void RunFiles(std::span<char*> arguments) {
  Replayer replayer(nullptr);
  for (const char* path : arguments) {
    if (std::string_view(path).starts_with("--stop-at-")) continue;
    const Case input = Checked(ReadCase(path, Strictness::kStrict));
    const std::span<char*> stops = path == arguments.back() ? arguments : std::span<char*>();
    for (const Mode mode : subject::Modes()) {
      if (!input.RunsIn(mode)) continue;
      std::fprintf(stderr, "%s, %s\n", path, std::string(ModeName(mode)).c_str());
      int steps = 0;
      const Outcome outcome =
          replayer.ExecutorFor(input).Run(input, mode, NarratedRun(stops, input, steps));
      if (outcome.failure) ExitWithFailure(nullptr, *outcome.failure);
    }
  }
}

}  // namespace
}  // namespace bridgefuzz

int main(int count, char** values) {
  const std::span arguments = std::span(values, count).subspan(1);
  if (arguments.empty()) bridgefuzz::ExitWithUsageError("usage: replay_cases CASE...");
  bridgefuzz::subject::Load(arguments);
  if (!bridgefuzz::ArgumentValues(arguments, "--check-project").empty()) {
    bridgefuzz::subject::CheckProject();
  } else if (const auto defects = bridgefuzz::ArgumentValues(arguments, "--defect=");
             !defects.empty()) {
    sanitizers::CommitDefect(defects.front());
  } else if (!bridgefuzz::ArgumentValues(arguments, "--supervised").empty()) {
    bridgefuzz::Serve();
  } else {
    bridgefuzz::RunFiles(arguments);
  }
}
