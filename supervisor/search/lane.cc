#include "supervisor/search/lane.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/random.h"
#include "reports/sanitizer_log.h"

namespace bridgefuzz {
namespace {

// Turns start short, so that every lane soon has had one, and grow with the lane's age.
constexpr double kShortestTurnSeconds = 0.25;
constexpr double kLongestTurnSeconds = 1;
constexpr double kSecondsToStart = 0.25;
// A process loads this much before it first fuzzes, and afterwards about as much as it fuzzes.
constexpr size_t kFirstLoad = 48;
constexpr size_t kLeastLoad = 8;
constexpr uint64_t kRunsPerTurn = 50;
// The history reaches back to the last leak check, so it holds the case that leaked.
constexpr uint64_t kCasesPerLeakCheck = 400;
constexpr size_t kHistoryLength = 2 * kCasesPerLeakCheck;
// The executor abandons a runtime at each failure.
constexpr uint64_t kFailuresPerProcess = 25;
constexpr uint64_t kUnlimited = std::numeric_limits<uint32_t>::max();

uint64_t LastNumberAfter(std::string_view log, std::string_view label) {
  uint64_t number = 0;
  if (const size_t at = log.rfind(label); at != std::string_view::npos) {
    std::from_chars(log.data() + at + label.size(), log.data() + log.size(), number);
  }
  return number;
}

}  // namespace

Lane::Lane(Session& session, Feed& feed, Plan plan)
    : session_(session),
      feed_(feed),
      plan_(std::move(plan)),
      cursor_{plan_.target, plan_.modes, plan_.variant.engine} {
  for (const Mode mode : plan_.modes) {
    unreported_[mode] = {.suite = "fuzz",
                         .cell = Configuration{mode, plan_.variant}.cell(),
                         .target = std::string(plan_.target->name)};
    executions_[mode] = 0;
  }
}

double Lane::FractionDone() const {
  return std::min(1.0, plan_.runs > 0 ? static_cast<double>(gauges_.executions) / plan_.runs
                                      : gauges_.seconds / plan_.seconds);
}

double Lane::TurnSeconds() const {
  return std::clamp(gauges_.seconds / 4, kShortestTurnSeconds, kLongestTurnSeconds);
}

double Lane::FractionAfterTurn() const {
  if (plan_.runs > 0) return FractionDone();
  return (gauges_.seconds + TurnSeconds() + (life_ ? 0 : kSecondsToStart)) / plan_.seconds;
}

// However short the campaign, each mode gets a case, unless the others keep crashing first.
bool Lane::HasWorkLeft() {
  if (FractionDone() < 1) return true;
  return std::ranges::any_of(executions_, [](const auto& pair) { return pair.second == 0; }) &&
         ++overtime_turns_ <= 4 * plan_.modes.size();
}

void Lane::TakeTurn() {
  finished_ = !HasWorkLeft();
  if (!finished_) {
    if (!life_) Start();
    Exchange(NextTurn());
  }
  if (!life_) return;
  const size_t limit = plan_.target->cases_per_process;
  const bool retire =
      finished_ || life_->failures >= kFailuresPerProcess || (limit > 0 && life_->cases >= limit);
  if (life_->failures == 0 && life_->undelivered.empty() && life_->cases_since_leak_check > 0 &&
      (retire || life_->cases_since_leak_check >= kCasesPerLeakCheck ||
       gauges_.seconds >= leak_check_due_)) {
    life_->cases_since_leak_check = 0;
    leak_check_due_ = 3 * gauges_.seconds;
    Exchange({.check_leaks = true});
  }
  if (retire) life_.reset();
}

void Lane::Start() {
  Random random(plan_.seed + lives_);
  life_ = std::make_unique<Life>();
  cursor_.first_taken = cursor_.added_taken = 0;
  cursor_.start = lives_ == 0 ? 0 : random.Below(kUnlimited);

  std::vector<std::string> arguments = {"--supervised",
                                        fmt::format("--target={}", plan_.target->name)};
  for (size_t i = 0; i < plan_.modes.size(); ++i) {
    arguments.push_back(
        fmt::format("--mode={}", ModeName(plan_.modes[(i + lives_) % plan_.modes.size()])));
  }
  if (session_.options().blind) arguments.emplace_back("--blind");
  // Signals are left to the sanitizer, so that a crash reads the same here and in a replay. The
  // executor has the watchdog, and this lane schedules the leak checks.
  for (const char* flag : {"handle_segv", "handle_bus", "handle_abrt", "handle_ill", "handle_fpe",
                           "handle_trap", "handle_int", "handle_term", "handle_xfsz", "timeout",
                           "detect_leaks", "reload", "len_control", "print_funcs"}) {
    arguments.push_back(fmt::format("-{}=0", flag));
  }
  arguments.insert(
      arguments.end(),
      {fmt::format("-seed={}", 1 + random.Below(std::numeric_limits<int>::max())),
       fmt::format("-max_len={}", kMaxCaseBytes), "-rss_limit_mb=3072",
       "-entropic_scale_per_exec_time=1", "-exact_artifact_path=/dev/null", life_->output.path()});
  ++lives_;
  life_->worker = std::make_unique<Worker>(
      session_, plan_.variant, session_.binaries().LaunchOf(plan_.variant, kFuzzBinary, arguments));
}

protocol::Turn Lane::NextTurn() {
  protocol::Turn turn;
  const size_t limit = plan_.target->cases_per_process;
  const uint64_t room = limit > 0 ? limit - life_->cases : kUnlimited;
  if (life_->undelivered.empty()) {
    const size_t wanted = life_->cases == 0 && lives_ == 1
                              ? kFirstLoad
                              : std::max<size_t>(kLeastLoad, life_->last_turn_runs);
    for (auto& [entry, text] : feed_.Take(cursor_, std::min<uint64_t>(wanted, room / 2))) {
      life_->undelivered.push_back(entry);
      turn.entries.push_back(std::move(text));
    }
  }
  if (FractionDone() == 1) {
    turn.runs = 1;
  } else if (plan_.runs > 0) {
    turn.runs = std::min(kRunsPerTurn, plan_.runs - gauges_.executions);
  } else {
    turn.runs = kCasesPerLeakCheck;
  }
  turn.runs = std::min(turn.runs, room);
  const double seconds =
      plan_.runs > 0 ? kUnlimited : std::clamp(plan_.seconds - gauges_.seconds, 0.0, TurnSeconds());
  turn.microseconds = seconds * 1e6;
  return turn;
}

void Lane::Exchange(const protocol::Turn& turn) {
  Worker& worker = *life_->worker;
  worker.Send(turn);
  if (turn.runs > 0) life_->last_turn_runs = 0;
  std::optional<Failure> failure;
  std::optional<Running> culprit;
  while (std::optional<protocol::Message> message = worker.Receive()) {
    if (auto* began = std::get_if<protocol::CaseBegan>(&*message)) {
      Begin(std::move(*began));
      culprit = running_;
    } else if (const auto* failed = std::get_if<protocol::CaseFailed>(&*message)) {
      failure = failed->failure;
    } else {
      EndTurn(std::get<protocol::TurnEnded>(*message));
      if (failure) Fail(*failure, culprit);
      worker.ForgetLog();
      return;
    }
  }

  StopClock();
  const std::optional<Failure> death = worker.Wait();
  if (life_->history.empty()) {
    throw HarnessError(fmt::format("a worker of {} died before its first case:\n{}",
                                   plan_.variant.Preset(), Abridge(worker.Log(), 4000)));
  }
  Harvest();
  Fail(failure.value_or(death.value_or(ExplainDeath("", 0))), culprit);
  life_.reset();
}

void Lane::Begin(protocol::CaseBegan began) {
  StopClock();
  running_ = {began.mode, std::nullopt, Clock::now()};
  if (began.loading) {
    running_->entry = life_->undelivered.at(0);
    life_->undelivered.pop_front();
    feed_.MarkLoaded(*running_->entry);
  } else {
    ++unreported_[began.mode].executions;
    ++executions_[began.mode];
    ++gauges_.executions;
    ++life_->last_turn_runs;
  }
  ++life_->cases;
  ++life_->cases_since_leak_check;
  life_->history.push_back(std::move(began.text));
  if (life_->history.size() > kHistoryLength) life_->history.pop_front();
}

void Lane::StopClock() {
  const std::optional<Running> stopped = std::exchange(running_, std::nullopt);
  if (!stopped || stopped->entry) return;
  const double seconds = SecondsSince(stopped->since);
  unreported_[stopped->mode].seconds += seconds;
  gauges_.seconds += seconds;
}

void Lane::EndTurn(const protocol::TurnEnded& ended) {
  StopClock();
  Harvest();
  if (!ended.misreported.empty()) {
    throw HarnessError(fmt::format("{} was asked for {}, but ran in another mode",
                                   plan_.variant.Preset(), ModeName(ended.misreported[0])));
  }
  // The model's counters are one module, and the runtime's edges another.
  const std::string log = life_->worker->Log();
  if (LastNumberAfter(log, "INFO: Loaded ") == 1 && plan_.variant.sanitizer != "none") {
    throw HarnessError(plan_.variant.Preset() + " has lost its coverage instrumentation");
  }
  const uint64_t covered = LastNumberAfter(log, " cov: ");
  gauges_.edges = std::max(gauges_.edges, covered - std::min(covered, ended.transitions));
  gauges_.transitions = std::max(gauges_.transitions, ended.transitions);
  gauges_.peak_memory = ended.peak_memory;
}

// The process is asleep or dead, so every file is whole.
void Lane::Harvest() {
  std::vector<std::filesystem::path> files = FindFiles(life_->output.path(), "");
  for (const std::filesystem::path& file : files) {
    feed_.Add(ReadFile(file), cursor_);
    std::filesystem::remove(file);
  }
}

// Without a culprit it is a leak, which any case of the history may have caused.
void Lane::Fail(const Failure& failure, const std::optional<Running>& culprit) {
  ++life_->failures;
  const auto parse = [](const std::string& text) {
    return ParseCase(text, Strictness::kLenient).parsed.value();
  };
  const Configuration configuration{parse(life_->history.back()).modes.at(0), plan_.variant};
  ++unreported_[configuration.mode].failures;
  if (culprit && culprit->entry) feed_.MarkFailing(*culprit->entry);

  if (plan_.on_failure || session_.Sight(FindingId(failure), configuration.cell())) {
    Suspect suspect{
        "fuzz",  configuration,     {}, failure, WithoutFuzzerChatter(life_->worker->Log()),
        nullptr, plan_.target->name};
    for (const std::string& text : life_->history) suspect.history.push_back(parse(text));
    plan_.on_failure ? plan_.on_failure(std::move(suspect)) : Investigate(session_, suspect);
  }
  life_->history.pop_back();
}

void Lane::ReportRuns() {
  for (auto& [mode, run] : unreported_) {
    session_.AddRun(run);
    run = {.suite = run.suite, .cell = run.cell, .target = run.target};
  }
}

}  // namespace bridgefuzz
