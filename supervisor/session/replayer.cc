#include "supervisor/session/replayer.h"

#include <fmt/format.h>

#include <utility>

#include "base/errors.h"
#include "fuzzers/case/printer.h"

namespace bridgefuzz {
namespace {

constexpr uint32_t kImpatientMilliseconds = 1'500;

void FailAtFirstSkip(const Case& input, Attempt& attempt) {
  const SkippedLine& skipped = attempt.skipped.front();
  const Operation& operation = input.operations.at(skipped.operation);
  attempt.failure = {.check = Check::kExpect,
                     .title = fmt::format("the case is strict, but `{}` was skipped: {}",
                                          PrintOperation(input, operation), skipped.reason),
                     .signature = fmt::format("strict case skips / {}", operation.spec().keyword),
                     .expected = "not skipped",
                     .operation = skipped.operation};
  for (Step& step : attempt.timeline) step.failed = step.operation == skipped.operation;
}

void TakeFailures(std::vector<LoggedFailure> failures, Attempt& attempt) {
  if (failures.empty()) return;
  attempt.failure = std::move(failures[0].failure);
  attempt.log = std::move(failures[0].log);
  attempt.other_leaks.assign(failures.begin() + 1, failures.end());
}

void NameFailedStep(Attempt& attempt) {
  if (!attempt.failure || attempt.timeline.empty()) return;
  const Step& last = attempt.timeline.back();
  if (last.failed && !last.progress.empty()) attempt.failure->title += "; " + last.progress;
}

}  // namespace

std::vector<Attempt> Attempt::PerFailure() const {
  if (!failure) return {};
  Attempt first = *this;
  first.other_leaks.clear();
  std::vector<Attempt> attempts = {first};
  for (const LoggedFailure& leak : other_leaks) TakeFailures({leak}, attempts.emplace_back(first));
  return attempts;
}

bool Attempt::Prefer(const std::string& id) {
  for (LoggedFailure& leak : other_leaks) {
    if (FindingId(leak.failure) != id) continue;
    std::swap(leak.failure, *failure);
    std::swap(leak.log, log);
    break;
  }
  return failure && FindingId(*failure) == id;
}

Replayer::Replayer(Session& session, Variant variant, ReplaySettings settings)
    : session_(session), variant_(std::move(variant)), settings_(std::move(settings)) {}

Attempt Replayer::Run(const Case& input) {
  if (!worker_ || options_ != input.options) {
    Launch launch = session_.binaries().LaunchOf(variant_, kReplayBinary, {"--supervised"},
                                                 settings_.edit_plan);
    for (const auto& [name, value] : settings_.environment) launch.environment[name] = value;
    worker_ = std::make_unique<Worker>(session_, variant_, launch);
    options_ = input.options;
  }
  worker_->ForgetLog();
  worker_->Send(protocol::Replay{PrintCase(input), settings_.trace, settings_.batched,
                                 settings_.impatient ? kImpatientMilliseconds : 0});

  Attempt attempt;
  bool step_open = false;
  while (std::optional<protocol::Message> message = worker_->Receive()) {
    if (auto* report = std::get_if<protocol::StepReport>(&*message)) {
      if (step_open) attempt.timeline.pop_back();
      attempt.timeline.push_back(std::move(report->step));
      step_open = !report->ended;
    } else if (auto* failed = std::get_if<protocol::CaseFailed>(&*message)) {
      attempt.failure = failed->failure;
    } else if (auto* reply = std::get_if<protocol::Replayed>(&*message)) {
      Conclude(input, *reply, attempt);
      NameFailedStep(attempt);
      return attempt;
    } else {
      attempt.timeline.clear();
      step_open = false;
    }
  }

  std::vector<LoggedFailure> death = worker_->AwaitDeath();
  if (attempt.failure) death = {{*attempt.failure, worker_->Log()}};
  TakeFailures(std::move(death), attempt);
  if (step_open) attempt.timeline.back().failed = true;
  NameFailedStep(attempt);
  worker_.reset();
  return attempt;
}

void Replayer::Conclude(const Case& input, protocol::Replayed& reply, Attempt& attempt) {
  Outcome& outcome = reply.outcome;
  if (const std::string_view asked = ModeName(input.modes.at(0));
      !outcome.failure && outcome.reported_mode != asked) {
    throw HarnessError(fmt::format("{} was asked for {}, but ran in '{}'", variant_.Preset(), asked,
                                   outcome.reported_mode));
  }
  attempt.lines = outcome.lines;
  attempt.failure = std::move(outcome.failure);
  attempt.skipped = std::move(outcome.skipped);
  attempt.interleavings = std::move(outcome.interleavings);
  attempt.disturbed = outcome.disturbed;
  if (!attempt.failure && input.strict && !attempt.skipped.empty()) FailAtFirstSkip(input, attempt);
  if (attempt.failure) attempt.log = worker_->Log();
  if (!outcome.reusable) worker_.reset();
}

Attempt Replayer::Close() {
  if (!worker_) return {};
  Attempt attempt;
  TakeFailures(worker_->Wait(), attempt);
  attempt.at_exit = attempt.failure.has_value();
  worker_.reset();
  return attempt;
}

Attempt Replayer::RunAlone(std::span<const Case> sequence) {
  worker_.reset();
  Attempt attempt;
  for (size_t i = 0; i < sequence.size() && !attempt.failure; ++i) {
    const size_t lines_before = attempt.lines;
    attempt = Run(sequence[i]);
    attempt.lines += lines_before;
    attempt.cases = i + 1;
  }
  if (!attempt.failure) {
    Attempt closing = Close();
    attempt.failure = std::move(closing.failure);
    attempt.log = std::move(closing.log);
    attempt.at_exit = closing.at_exit;
    attempt.other_leaks = std::move(closing.other_leaks);
  }
  worker_.reset();
  return attempt;
}

}  // namespace bridgefuzz
