// How a CaseRun runs a `together` group.

#include <utility>

#include "fuzzers/case/printer.h"
#include "fuzzers/executor/case_run.h"
#include "fuzzers/executor/transitions.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {

void CaseRun::RunGroup(std::span<const Operation> lines) {
  timeline_.AddMarker("together", IndexOf(lines.front()));
  std::vector<Frame> racing;
  std::vector<const Operation*> admitted;
  for (const Operation& operation : lines) {
    const Frame& line = racing.emplace_back(operation, operation.runtime.value_or(kFirstRuntime),
                                            PlaceOf(operation));
    std::string why_skipped = model_.WhySkipped(line.action, line.runtime, line.place);
    const bool applies = why_skipped.empty();
    if (applies) why_skipped = model_.WhyNotTogether(racing);
    timeline_.BeginStep(operation, IndexOf(operation));
    timeline_.EndStep(why_skipped);
    if (why_skipped.empty()) {
      admitted.push_back(&operation);
      continue;
    }
    NoteSkipped({IndexOf(operation), std::move(why_skipped), applies});
    racing.pop_back();
  }

  index_ = IndexOf(lines.back());
  Schedule schedule = input_.schedules[*lines[0].group];
  if (traces_ && !schedule.empty()) timeline_.AddMarker("  " + PrintSchedule(schedule), *index_);
  timeline_.BeginMarker("end", *index_);
  watchdog_.Watch("together", index_);
  for (size_t i = 0; i < admitted.size(); ++i) {
    if (admitted[i]->nested) AddNestedToGroup(*admitted[i], i, racing);
    // A worker that closes itself does so on its own thread, whichever its line names.
    for (Slice& slice : schedule) {
      if (slice.thread == admitted[i]->thread) slice.thread = racing[i].place.thread;
    }
  }
  const std::span<const Frame> outer = std::span(racing).first(admitted.size());
  for (const Frame& line : racing) {
    NoteTransition(world(), line.action, line.runtime, line.place, *index_);
  }
  model_.BeginGroup(racing);
  const Interleaving& interleaving = outcome_.interleavings.emplace_back(Race(outer, schedule));
  racing_hooks_.clear();
  NoteInterleaving(outer, interleaving, *index_);
  bridge_->AwaitStragglers();

  std::vector<Event> events;
  for (TracedEvent& entry : bridge_->TakeEvents()) {
    Note(entry);
    events.push_back(std::move(entry.event));
  }
  model_.FollowGroup(racing, events);
  if (world().ends_worker) {
    bridge_->AwaitStragglers();
    Observe();
  }
  // A worker read its counters as its own line ended, which the others may have outlasted.
  CheckLine({});
  timeline_.NoteInterleaving(interleaving);
  timeline_.NoteTouched(kFirstRuntime);
  timeline_.EndStep({});
  for (const Operation* operation : admitted) NoteRan(*operation);
}

// It counts as one more line, and so runs only if it is safe in every order.
void CaseRun::AddNestedToGroup(const Operation& line, size_t position, std::vector<Frame>& racing) {
  if (RunsLater(line)) {
    racing[position].action = AddHook(line);
    return;
  }
  const HookKey key = --last_key_;
  racing[position].action.SetRunning(key);
  const Frame nested = {.action = *line.nested,
                        .runtime = racing[position].runtime,
                        .place = racing[position].place,
                        .is_nested = true};
  racing.push_back(nested);
  std::string why_skipped = model_.WhySkipped(nested.action, nested.runtime, nested.place);
  if (why_skipped.empty()) why_skipped = model_.WhyNotTogether(racing);
  if (why_skipped.empty()) {
    racing_hooks_.emplace(key, nested);
    return;
  }
  timeline_.NoteNested(key, nested.action, why_skipped);
  racing.pop_back();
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
