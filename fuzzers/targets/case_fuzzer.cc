#include "fuzzers/targets/case_fuzzer.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "fuzzers/case/costs.h"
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
constexpr size_t kOutsideSlowness = 16;
constexpr size_t kSharedCollections = 6;  // In a pack, beside one for every fourth member.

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

// libFuzzer has cleared the counters before the case.
protocol::CaseEnded Describe(const Case& input, const Outcome& outcome, const Bridge& bridge) {
  protocol::CaseEnded ended{.edges = bridge.OutsideEdges(),
                            .runs = outcome.runs,
                            .lines = outcome.lines,
                            .peak_memory = sanitizers::PeakResidentBytes(),
                            .reported_mode = outcome.reported_mode,
                            .is_last = !outcome.reusable};
  std::vector<uint32_t> transitions;
  ListSet(TransitionCounters(), 0, transitions);
  for (const uint32_t counter : transitions) {
    ended.transitions.push_back({counter, OriginOfTransition(counter)});
  }
  for (const SkippedLine& line : outcome.skipped) {
    if (!line.ran_too) ended.skipped.push_back(line.operation);
  }
  for (size_t i = outcome.abandoned_at.value_or(SIZE_MAX - 1) + 1; i < input.operations.size(); ++i)
    ended.skipped.push_back(i);
  return ended;
}

}  // namespace

CaseFuzzer::CaseFuzzer(const TargetSpec& target, std::vector<Mode> modes, SupervisorLink* link,
                       bool blind)
    : target_(target),
      modes_(std::move(modes)),
      link_(link),
      blind_(blind),
      edges_(subject::EdgeCounters()),
      executor_(subject::Start(target.options),
                {.on_hang = [link](const Failure& failure, const std::string& stacks) {
                  ExitWithFailure(link, failure, stacks);
                }}) {}

std::string CaseFuzzer::NextInput(std::string_view input, std::string_view other, size_t max_bytes,
                                  uint64_t seed) {
  Random random(seed);
  protocol::Message message = link_ != nullptr ? AwaitRequest() : ChooseAlone(input, other, random);
  layout_.clear();
  is_generated_ = std::holds_alternative<protocol::Mutate>(message);
  if (!is_generated_) return std::move(std::get<protocol::Execute>(message).text);
  const auto& request = std::get<protocol::Mutate>(message);

  CaseSpace space = SpaceOf(*FindTarget(request.target));
  space.options = target_.options;
  space.neglected = request.neglected;
  space.capabilities = executor_.bridge().ContractOf(request.mode).capabilities;
  space.max_bytes = std::min(space.max_bytes, max_bytes - std::min(max_bytes, kModeLineBytes));
  // Each line costs several times as much where it goes to another process.
  if (!space.capabilities.Has(Capability::kCensus)) space.max_cost /= kOutsideSlowness;

  const auto make = [&](const protocol::Breeding& breeding) {
    const std::optional<Case> parent = Parse(breeding.parent);
    return parent && !parent->operations.empty()
               ? BreedCase(*parent, Parse(breeding.partner), space, random.Next())
               : Child{GenerateCase(space, random.Next())};
  };
  Case made;
  if (request.cases.size() == 1) {
    made = make(request.cases[0]).input;
  } else {
    CasePack pack(kCollectionCost * (kSharedCollections + request.cases.size() / 4));
    for (const protocol::Breeding& breeding : request.cases) {
      Child child = make(breeding);
      pack.Add(std::move(child.input), child.planned_lines);
    }
    PackedCase packed = std::move(pack).Finish();
    made = std::move(packed.whole);
    layout_ = std::move(packed.layout);
  }
  made.modes = {request.mode};
  return PrintCase(made);
}

protocol::Mutate CaseFuzzer::ChooseAlone(std::string_view input, std::string_view other,
                                         Random& random) {
  const auto runs = [this](Mode mode) { return runs_by_mode_[mode]; };
  protocol::Mutate request{std::string(target_.name), std::ranges::min(modes_, {}, runs)};
  const std::optional<Case> parent = Parse(input);
  if (parent && !blind_ && !DrawsFreshCase(target_, random)) {
    request.cases = {{std::string(input), std::string(other)}};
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
  RunOptions options = {.reruns = !is_generated_};
  // A fresh process confirms each failure, with a check after every line.
  options.batched = link_ != nullptr &&
                    executor_.bridge().ContractOf(mode).capabilities.Has(Capability::kCensus) &&
                    (!layout_.empty() || !input.rounds.empty());
  if (link_ != nullptr) options.on_line = [this](const Origin& line) { edges_.EndLine(line); };
  const Outcome outcome = RunOrRefuse(link_, executor_, input, mode, options);
  if (outcome.failure) {
    if (link_ == nullptr || !outcome.reusable) ExitWithFailure(link_, *outcome.failure);
    link_->Send(protocol::CaseFailed{*outcome.failure, true});
  }
  if (link_ != nullptr) {
    protocol::CaseEnded ended = Describe(input, outcome, executor_.bridge());
    edges_.EndCase(ended);
    ended.layout = layout_;
    link_->Send(ended);
  }
  return !outcome.failure;
}

}  // namespace bridgefuzz
