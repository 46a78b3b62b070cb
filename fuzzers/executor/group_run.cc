// How a CaseRun runs a `together` group.

#include <utility>

#include "fuzzers/case/printer.h"
#include "fuzzers/executor/case_run.h"
#include "fuzzers/executor/transitions.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/scheduling/scheduler.h"
#include "project/loader.h"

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
  for (const Frame& line : racing) NoteTransition(world(), line.action, line.runtime, line.place);
  model_.BeginGroup(racing);
  const Interleaving& interleaving = outcome_.interleavings.emplace_back(Race(racing, schedule));
  NoteInterleaving(racing, interleaving);
  AwaitProjectWork();

  std::vector<Event> events;
  for (Ledger::Entry& entry : Ledger::Get().Take()) {
    timeline_.Note(entry);
    events.push_back(std::move(entry.event));
  }
  model_.FollowGroup(racing, events);
  // A worker read its counters as its own line ended, which the others may have outlasted.
  Check({});
  timeline_.NoteInterleaving(interleaving);
  timeline_.NoteTouched(kFirstRuntime);
  timeline_.EndStep({});
}

Interleaving CaseRun::Race(std::span<const Frame> lines, const Schedule& schedule) {
  std::vector<Thread> threads;
  for (const Frame& line : lines) threads.push_back(line.place.thread);
  Scheduler& scheduler = Scheduler::Get();
  scheduler.Open(threads, schedule, [this](const Failure& failure) { watchdog_.Trip(failure); });

  const auto begin = [&](const Frame& line) {
    scheduler.Join(line.place.thread);
    Ledger::Get().Record(LineBoundary{.ends = false});
    PerformInGroup(line);
  };
  const auto end = [&] {
    Ledger::Get().Record(LineBoundary{.ends = true});
    scheduler.Leave();
  };
  std::vector<Signal> ended(lines.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    const Place place = lines[i].place;
    if (place.thread == Thread::kWorker) {
      StartOnWorker(place.worker, [&, i] { begin(lines[i]); }, end);
    } else if (place.thread != Thread::kMain) {
      StartOn(place.thread, [&, i] {
        begin(lines[i]);
        end();
        ended[i].Raise();
      });
    }
  }
  for (const Frame& line : lines) {
    if (line.place.thread != Thread::kMain) continue;
    begin(line);
    end();
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    const Place place = lines[i].place;
    if (place.thread == Thread::kWorker) {
      DriverOf(place.worker).AwaitAnswer();
    } else if (place.thread != Thread::kMain) {
      ended[i].Wait();
    }
  }
  return scheduler.Close();
}

void CaseRun::PerformInGroup(const Frame& line) {
  if (line.action.opcode == Opcode::kTurn) return first_.runtime().RunReadyTasks();
  Perform({line.action}, line.runtime);
}

}  // namespace bridgefuzz
