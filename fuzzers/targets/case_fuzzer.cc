#include "fuzzers/targets/case_fuzzer.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "fuzzers/case/mutator.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/executor/transitions.h"
#include "fuzzers/targets/subject.h"
#include "sanitizers/instrumentation.h"

namespace bridgefuzz {
namespace {

constexpr size_t kModeLineBytes = 32;
constexpr size_t kModeChangeOdds = 3;

CaseSpace SpaceOf(const TargetSpec& target) {
  CaseSpace space = {.areas = target.areas, .racing_objects = target.racing_objects};
  if (target.racing_objects == 0) return space;
  const size_t room = target.racing_objects * (target.areas.Has(Area::kRuntimes) ? 2 : 1);
  space.max_operations = 14 * room;
  space.max_bytes = 512 * room;
  return space;
}

std::optional<Case> Parse(std::string_view text) {
  return ParseCase(text, Strictness::kLenient).parsed;
}

// Gives `first` plus the index of each counter that is set. Reading them is no business of a
// sanitizer's, and would be slow.
__attribute__((no_sanitize("address", "thread", "undefined"))) void ListSet(
    std::span<const uint8_t> counters, size_t first, std::vector<uint32_t>& indexes) {
  const uint8_t* const bytes = counters.data();
  for (size_t i = 0, size = counters.size(); i < size; ++i) {
    if (bytes[i] != 0) indexes.push_back(static_cast<uint32_t>(first + i));
  }
}

// libFuzzer has cleared the counters before the case.
protocol::CaseEnded Describe(const Case& input, const Outcome& outcome, const Bridge& bridge) {
  protocol::CaseEnded ended{.lines = outcome.LinesRun(input.operations.size()),
                            .peak_memory = sanitizers::PeakResidentBytes(),
                            .reported_mode = outcome.reported_mode,
                            .is_last = !outcome.reusable};
  std::vector<uint32_t> transitions;
  ListSet(TransitionCounters(), 0, transitions);
  for (const uint32_t counter : transitions) {
    ended.transitions.push_back({counter, OriginOfTransition(counter)});
  }
  for (const auto& line : outcome.skipped) ended.skipped.push_back(line.operation);
  for (size_t i = outcome.abandoned_at.value_or(SIZE_MAX - 1) + 1; i < input.operations.size(); ++i)
    ended.skipped.push_back(i);
  ended.edges = bridge.OutsideEdges();
  size_t first = 0;
  for (const std::span<const uint8_t> counters : subject::EdgeCounters()) {
    ListSet(counters, std::exchange(first, first + counters.size()), ended.edges);
  }
  return ended;
}

}  // namespace

CaseFuzzer::CaseFuzzer(const TargetSpec& target, std::vector<Mode> modes, SupervisorLink* link,
                       bool blind)
    : target_(target),
      modes_(std::move(modes)),
      link_(link),
      blind_(blind),
      executor_(subject::Start(target.options),
                {.on_hang = [link](const Failure& failure, const std::string& stacks) {
                  ExitWithFailure(link, failure, stacks);
                }}) {}

std::string CaseFuzzer::NextInput(std::string_view input, std::string_view other, size_t max_bytes,
                                  uint64_t seed) {
  Random random(seed);
  protocol::Message message = link_ != nullptr ? AwaitRequest() : ChooseAlone(input, other, random);
  if (auto* execute = std::get_if<protocol::Execute>(&message)) return std::move(execute->text);
  const auto& request = std::get<protocol::Mutate>(message);

  // libFuzzer stacks mutations, by offering its last mutant again a few times.
  const bool stacks = input == last_mutant_ && request.target == last_target_ &&
                      !request.parent.empty() && random.OneIn(2);
  const std::optional<Case> parent = Parse(stacks ? input : request.parent);
  CaseSpace space = SpaceOf(*FindTarget(request.target));
  space.options = target_.options;
  space.capabilities = executor_.bridge().ContractOf(request.mode).capabilities;
  space.max_bytes = std::min(space.max_bytes, max_bytes - std::min(max_bytes, kModeLineBytes));

  Case child = parent && !parent->operations.empty()
                   ? BreedCase(*parent, Parse(request.partner), space, random.Next())
                   : GenerateCase(space, random.Next());
  child.modes = {request.mode};
  last_target_ = request.target;
  return last_mutant_ = PrintCase(child);
}

protocol::Mutate CaseFuzzer::ChooseAlone(std::string_view input, std::string_view other,
                                         Random& random) {
  const auto runs = [this](Mode mode) { return runs_by_mode_[mode]; };
  protocol::Mutate request{std::string(target_.name), std::ranges::min(modes_, {}, runs)};
  const std::optional<Case> parent = Parse(input);
  if (parent && !blind_ && !DrawsFreshCase(target_, random)) {
    request.parent = input;
    request.partner = other;
    // A parent is interesting in its own mode, but no mode may starve.
    if (parent->modes.size() == 1 && std::ranges::count(modes_, parent->modes[0]) > 0 &&
        runs(request.mode) > 0 && !random.OneIn(kModeChangeOdds)) {
      request.mode = parent->modes[0];
    }
  }
  ++runs_by_mode_[request.mode];
  return request;
}

protocol::Message CaseFuzzer::AwaitRequest() {
  while (std::optional<protocol::Message> message = link_->Receive()) {
    if (!std::holds_alternative<protocol::CheckLeaks>(*message)) return *std::move(message);
    EndRuntimes();
    if (sanitizers::ReportLeaks()) std::_Exit(EXIT_FAILURE);
    link_->Send(*message);
  }
  std::_Exit(EXIT_SUCCESS);
}

bool CaseFuzzer::Test(std::string_view input) {
  // The supervisor has each case already. libFuzzer's own callback would save it again, and it
  // allocates to do so, which can crash and then hang a TSan that is ending the process.
  if (link_ != nullptr) sanitizers::OnSanitizerDeath(nullptr);
  const std::optional<Case> parsed = Parse(input);
  if (!parsed || parsed->options != target_.options) return false;
  bool ran = false;
  for (const Mode mode : modes_) {
    if (!parsed->RunsIn(mode)) continue;
    if (link_ != nullptr) link_->Send(protocol::CaseBegan{std::string(input)});
    if (!Run(*parsed, mode)) return false;
    ran = true;
  }
  return ran && !blind_ && link_ == nullptr;
}

bool CaseFuzzer::Run(const Case& input, Mode mode) {
  const Outcome outcome = RunOrRefuse(link_, executor_, input, mode);
  if (outcome.failure) {
    if (link_ == nullptr || !outcome.reusable) ExitWithFailure(link_, *outcome.failure);
    link_->Send(protocol::CaseFailed{*outcome.failure, true});
  }
  if (link_ != nullptr) link_->Send(Describe(input, outcome, executor_.bridge()));
  return !outcome.failure;
}

}  // namespace bridgefuzz
