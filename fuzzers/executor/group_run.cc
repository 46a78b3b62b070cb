// How a CaseRun runs a `together` group.

#include <utility>

#include "fuzzers/case/printer.h"
#include "fuzzers/executor/case_run.h"
#include "fuzzers/executor/transitions.h"

namespace bridgefuzz {

void CaseRun::RunGroup(std::span<const Operation> lines, size_t first) {
  timeline_.AddMarker("together", first);
  std::vector<Frame> racing;
  for (size_t i = 0; i < lines.size(); ++i) {
    const Frame& line =
        racing.emplace_back(lines[i], lines[i].runtime.value_or(kFirstRuntime), PlaceOf(lines[i]));
    std::string why_skipped = model_.WhySkipped(line.action, line.runtime, line.place);
    const bool applies = why_skipped.empty();
    if (applies) why_skipped = model_.WhyNotTogether(racing);
    timeline_.BeginStep(lines[i], first + i);
    timeline_.EndStep(why_skipped);
    if (why_skipped.empty()) continue;
    outcome_.skipped.push_back({first + i, std::move(why_skipped), applies});
    racing.pop_back();
  }

  index_ = first + lines.size() - 1;
  const Schedule& schedule = input_.schedules[*lines[0].group];
  if (traces_ && !schedule.empty()) timeline_.AddMarker("  " + PrintSchedule(schedule), *index_);
  timeline_.BeginMarker("end", *index_);
  watchdog_.Watch("together", index_);
  for (const Frame& line : racing) {
    NoteTransition(world(), line.action, line.runtime, line.place, *index_);
  }
  model_.BeginGroup(racing);
  const Interleaving& interleaving = outcome_.interleavings.emplace_back(Race(racing, schedule));
  NoteInterleaving(racing, interleaving, *index_);
  bridge_->AwaitStragglers();

  std::vector<Event> events;
  for (TracedEvent& entry : bridge_->TakeEvents()) {
    Note(entry);
    events.push_back(std::move(entry.event));
  }
  model_.FollowGroup(racing, events);
  // A worker read its counters as its own line ended, which the others may have outlasted.
  CheckLine({});
  timeline_.NoteInterleaving(interleaving);
  timeline_.NoteTouched(kFirstRuntime);
  timeline_.EndStep({});
}

Interleaving CaseRun::Race(std::span<const Frame> lines, const Schedule& schedule) {
  if (lines.empty()) return {};
  return bridge_->Race(
      lines, schedule, [this](const Frame& line) { PerformInGroup(line); },
      [this](const Failure& failure) { watchdog_.Trip(failure); });
}

// The model follows a group's turn afterwards, from its events.
void CaseRun::PerformInGroup(const Frame& line) {
  if (line.action.opcode == Opcode::kTurn) return bridge_->Perform(line.action, line.runtime);
  Perform({line.action}, line.runtime);
}

}  // namespace bridgefuzz
