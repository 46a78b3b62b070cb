#include "fuzzers/targets/case_fuzzer.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "bridges/builtin/builtin_bridge.h"
#include "fuzzers/case/mutator.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/case/random.h"
#include "fuzzers/executor/transitions.h"
#include "sanitizers/instrumentation.h"

namespace bridgefuzz {
namespace {

constexpr size_t kModeLineBytes = 32;
// Each fresh case has its own part of the operations, which its mutations mostly stay within.
constexpr size_t kFreshCaseOdds = 4;
constexpr size_t kModeChangeOdds = 3;

CaseSpace SpaceOf(const TargetSpec& target) {
  CaseSpace space = {.areas = target.areas, .options = target.options, .crowd = target.crowd};
  if (target.crowd == 0) return space;
  const size_t room = target.crowd * (target.areas.Has(Area::kRuntimes) ? 2 : 1);
  space.max_operations = 14 * room;
  space.max_bytes = 512 * room;
  return space;
}

std::optional<Case> Parse(std::string_view text) {
  return ParseCase(text, Strictness::kLenient).parsed;
}

// Finding out which counters a case touched is no business of a sanitizer's, and would be slow.
__attribute__((no_sanitize("address", "thread", "undefined"))) void Accumulate(
    const uint8_t* counters, uint8_t* seen, size_t size) {
  for (size_t i = 0; i < size; ++i) seen[i] |= counters[i];
}

}  // namespace

CaseFuzzer::CaseFuzzer(const TargetSpec& target, std::vector<Mode> modes, SupervisorLink* link,
                       bool blind)
    : modes_(std::move(modes)),
      link_(link),
      blind_(blind),
      space_(SpaceOf(target)),
      executor_(StartBuiltinBridge(target.options),
                {.on_hang =
                     [link](const Failure& failure, const std::string& stacks) {
                       ExitWithFailure(link, failure, stacks);
                     }}),
      transitions_seen_(TransitionCounters().size()) {}

std::string CaseFuzzer::NextInput(std::string_view input, std::optional<std::string_view> other,
                                  size_t max_bytes, uint64_t seed) {
  if (link_ != nullptr) {
    while (TurnIsOver()) AwaitTurn();
    loading_ = !entries_.empty();
    if (loading_) {
      std::string entry = std::move(entries_.front());
      entries_.pop_front();
      return entry;
    }
    if (!deadline_) deadline_ = Clock::now() + std::chrono::microseconds(turn_->microseconds);
    --turn_->runs;
  }

  Random random(seed);
  CaseSpace space = space_;
  space.max_bytes = std::min(space.max_bytes, max_bytes - std::min(max_bytes, kModeLineBytes));
  const std::optional<Case> parent = blind_ ? std::nullopt : Parse(input);
  const std::optional<Case> partner = other ? Parse(*other) : std::nullopt;

  // A mutant of a crowd has the same pairs of lines, so crowds are mostly fresh.
  const bool fresh = random.OneIn(kFreshCaseOdds) == (space.crowd == 0);
  Case child = !parent || fresh ? GenerateCase(space, random.Next())
               : partner        ? CrossOver(*parent, *partner, space, random.Next())
                                : MutateCase(*parent, space, random.Next());

  // A parent is interesting in its own mode, but no mode may starve.
  const Mode least_run = LeastRunMode();
  const bool inherit =
      parent && parent->modes.size() == 1 && std::ranges::count(modes_, parent->modes[0]) > 0 &&
      runs_by_mode_[static_cast<size_t>(least_run)] > 0 && !random.OneIn(kModeChangeOdds);
  child.modes = {inherit ? parent->modes[0] : least_run};
  ++runs_by_mode_[static_cast<size_t>(child.modes[0])];
  return PrintCase(child);
}

bool CaseFuzzer::Test(std::string_view input) {
  const std::optional<Case> parsed = Parse(input);
  if (!parsed || parsed->options != space_.options) return false;
  bool ran = false;
  for (const Mode mode : modes_) {
    if (!parsed->RunsIn(mode)) continue;
    if (link_ != nullptr) link_->Send(protocol::CaseBegan{std::string(input), mode, loading_});
    if (!Run(*parsed, mode)) return false;
    ran = true;
  }
  return ran && !blind_;
}

bool CaseFuzzer::Run(const Case& input, Mode mode) {
  const Outcome outcome = executor_.Run(input, mode);
  Accumulate(TransitionCounters().data(), transitions_seen_.data(), transitions_seen_.size());
  if (!outcome.failure) {
    if (outcome.reported_mode != ModeName(mode)) misreported_.push_back(mode);
    return true;
  }
  if (link_ == nullptr || !outcome.reusable) ExitWithFailure(link_, *outcome.failure);
  link_->Send(protocol::CaseFailed{*outcome.failure, true});
  failed_this_turn_ = true;
  return false;
}

bool CaseFuzzer::TurnIsOver() const {
  if (!turn_ || failed_this_turn_) return true;
  return entries_.empty() && (turn_->runs == 0 || (deadline_ && Clock::now() >= *deadline_));
}

void CaseFuzzer::AwaitTurn() {
  if (turn_) {
    if (turn_->check_leaks) EndRuntimes();
    if (turn_->check_leaks && !failed_this_turn_ && sanitizers::ReportLeaks()) {
      std::_Exit(EXIT_FAILURE);
    }
    link_->Send(protocol::TurnEnded{
        .transitions = transitions_seen_.size() - std::ranges::count(transitions_seen_, 0),
        .peak_memory = sanitizers::PeakResidentBytes(),
        .misreported = std::exchange(misreported_, {})});
  }
  std::optional<protocol::Message> message = link_->Receive();
  if (!message) std::_Exit(EXIT_SUCCESS);
  turn_ = std::get<protocol::Turn>(std::move(*message));
  entries_.insert(entries_.end(), turn_->entries.begin(), turn_->entries.end());
  deadline_.reset();
  failed_this_turn_ = false;
}

Mode CaseFuzzer::LeastRunMode() const {
  return std::ranges::min(modes_, {},
                          [this](Mode mode) { return runs_by_mode_[static_cast<size_t>(mode)]; });
}

}  // namespace bridgefuzz
