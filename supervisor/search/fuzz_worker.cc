#include "supervisor/search/fuzz_worker.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "fuzzers/case/parser.h"
#include "reports/sanitizer_log.h"

namespace bridgefuzz {
namespace {

// The executor abandons a runtime at each failure.
constexpr uint64_t kFailuresPerProcess = 25;

Launch FuzzLaunch(Session& session, const WorkerKind& kind, uint64_t seed) {
  std::vector<std::string> arguments = {"--supervised"};
  for (size_t i = 0; i < kOptions.size(); ++i) {
    if (!kind.options.Has(static_cast<Option>(i))) continue;
    arguments.push_back(fmt::format("--option={}", kOptions[i].keyword));
  }
  // Signals are left to the sanitizer, so that a crash reads the same here and in a replay. The
  // executor has the watchdog, and FuzzWorker schedules the leak checks.
  for (const char* flag : {"handle_segv", "handle_bus", "handle_abrt", "handle_ill", "handle_fpe",
                           "handle_trap", "handle_int", "handle_term", "handle_xfsz", "timeout",
                           "detect_leaks", "reload", "len_control", "print_funcs"}) {
    arguments.push_back(fmt::format("-{}=0", flag));
  }
  arguments.insert(arguments.end(),
                   {fmt::format("-seed={}", 1 + seed % std::numeric_limits<int>::max()),
                    fmt::format("-max_len={}", kMaxCaseBytes), "-rss_limit_mb=3072",
                    "-exact_artifact_path=/dev/null"});
  return session.binaries().LaunchOf(kind.variant, kFuzzBinary, arguments);
}

}  // namespace

Case ParseFromWorker(const std::string& text) {
  return ParseCase(text, Strictness::kLenient).parsed.value();
}

FuzzWorker::FuzzWorker(Session& session, WorkerKind kind, uint64_t seed)
    : kind_(std::move(kind)), worker_(session, kind_.variant, FuzzLaunch(session, kind_, seed)) {}

FuzzWorker::Answer FuzzWorker::Run(const protocol::Message& request, size_t cases_per_process) {
  if (latest_failed_) history_.pop_back();
  while (history_.size() >= 2 * kCasesPerLeakCheck ||
         (history_.size() > 1 && seconds_ - history_[1].began > 2 * kSecondsPerLeakCheck)) {
    history_.pop_front();
  }
  if (cases_per_process > 0) budget_used_ += 1.0 / static_cast<double>(cases_per_process);
  const Clock::time_point start = Clock::now();
  worker_.ForgetLog();
  worker_.Send(request);

  Answer answer;
  for (bool ended = false; !ended && !dead_;) {
    std::optional<protocol::Message> message = worker_.Receive();
    if (!message) {
      const LoggedFailure death = AwaitDeath().front();
      answer.failure = {answer.failure ? answer.failure->failure : death.failure, death.log};
    } else if (auto* began = std::get_if<protocol::CaseBegan>(&*message)) {
      answer.text = history_.emplace_back(std::move(began->text), seconds_).text;
    } else if (auto* failed = std::get_if<protocol::CaseFailed>(&*message)) {
      answer.failure = {std::move(failed->failure), worker_.Log()};
    } else {
      answer.ended = std::get<protocol::CaseEnded>(*std::move(message));
      if (answer.ended.is_last) budget_used_ = 1;
      ended = true;
    }
  }
  seconds_ += SecondsSince(start);
  latest_failed_ = answer.failure.has_value();
  failures_ += latest_failed_;
  if (!latest_failed_) unchecked_.push_back(answer.text);
  return answer;
}

std::vector<LoggedFailure> FuzzWorker::CheckLeaks(bool last_chance) {
  const bool due =
      last_chance || unchecked_.size() >= kCasesPerLeakCheck || seconds_ >= leak_check_due_;
  if (!due || !CanCheckLeaks() || unchecked_.empty()) return {};
  leak_check_due_ = std::min(3 * seconds_, seconds_ + kSecondsPerLeakCheck);
  worker_.Send(protocol::CheckLeaks{});
  const std::optional<protocol::Message> answer = worker_.Receive();
  std::vector<LoggedFailure> failures;
  if (!answer || !std::holds_alternative<protocol::CheckLeaks>(*answer)) failures = AwaitDeath();
  if (failures.empty() || IsMemoryLeak(failures[0].failure)) unchecked_.clear();
  return failures;
}

std::vector<std::string> FuzzWorker::TakeUnchecked() {
  return CanCheckLeaks() ? std::vector<std::string>() : std::exchange(unchecked_, {});
}

std::vector<LoggedFailure> FuzzWorker::AwaitDeath() {
  dead_ = true;
  std::vector<LoggedFailure> death = worker_.AwaitDeath();
  if (history_.empty()) {
    throw HarnessError(fmt::format("a worker of {} died before its first case:\n{}",
                                   kind_.variant.Preset(), Abridge(worker_.Log(), 4000)));
  }
  return death;
}

FailedRun FuzzWorker::Blame(const LoggedFailure& failed) const {
  FailedRun run{{}, LatestConfiguration(), {}, failed.failure, WithoutFuzzerChatter(failed.log)};
  for (const Earlier& each : history_) run.history.push_back(ParseFromWorker(each.text));
  return run;
}

Configuration FuzzWorker::LatestConfiguration() const {
  return {ParseFromWorker(history_.back().text).modes.at(0), kind_.variant};
}

bool FuzzWorker::IsSpent() const {
  return dead_ || failures_ >= kFailuresPerProcess || budget_used_ >= 1;
}

}  // namespace bridgefuzz
