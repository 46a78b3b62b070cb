// How a BuiltinRun puts the lines of a group on their threads, under the scheduler.

#include <utility>
#include <vector>

#include "bridges/builtin/builtin_run.h"
#include "bridges/builtin/scheduler_adapter.h"
#include "fuzzers/case/calls.h"
#include "fuzzers/fixtures/edge_log.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/threads.h"

namespace bridgefuzz {

Interleaving BuiltinRun::Race(std::span<const Frame> lines, const Schedule& schedule,
                              const std::function<void(const Frame&)>& perform,
                              std::function<void(const Failure&)> on_deadlock) {
  edge_log::BeginLine(true);
  if (IsCall(lines.front().action)) {
    project_.Race(lines);
    return {};
  }
  std::vector<Thread> threads;
  for (const Frame& line : lines) threads.push_back(line.place.thread);
  Scheduler& scheduler = InstalledScheduler();
  WatchDeallocs(false);  // The question takes a lock, which would change what a schedule means.
  is_racing_ = true;
  scheduler.Open(threads, schedule, std::move(on_deadlock));

  const auto begin = [&](const Frame& line) {
    scheduler.Join(line.place.thread);
    Ledger::Get().Record(LineBoundary{.ends = false});
    perform(line);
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
      DriverOf(place.worker).thread().AwaitAnswer();
    } else if (place.thread != Thread::kMain) {
      ended[i].Wait();
    }
  }
  WatchDeallocs(true);
  is_racing_ = false;
  return scheduler.Close();
}

void BuiltinRun::RaceNested(const std::function<void()>& perform) {
  Ledger::Get().Record(LineBoundary{.ends = false});
  perform();
  Ledger::Get().Record(LineBoundary{.ends = true});
}

}  // namespace bridgefuzz
