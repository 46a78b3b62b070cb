#include "bridges/builtin/project_run.h"

#include <algorithm>
#include <atomic>
#include <latch>
#include <mutex>
#include <optional>
#include <utility>

#include "bridges/builtin/driver.h"
#include "bridges/builtin/line_allocations.h"
#include "bridges/builtin/native_call.h"
#include "bridges/builtin/operand_values.h"
#include "bridges/builtin/project_classes.h"
#include "fuzzers/case/calls.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/objects.h"
#include "fuzzers/fixtures/threads.h"
#include "fuzzers/model/rules.h"
#include "project/loader.h"
#include "project/reachability.h"
#include "sanitizers/annotations.h"

namespace bridgefuzz {
namespace {

bool has_leftovers = false;

// The names of the objects that the case has pinned. Empty unless it has a project's lines.
std::mutex pins_mutex;
std::optional<std::set<NameId>> pinned;

// Retains each object for good. A thread that runs freely could otherwise free one while the model
// asks for its count.
void PinObjects() {
  std::vector<NameId> names = Ledger::Get().Names();
  {
    const sanitizers::Unseen unseen;
    const std::scoped_lock lock(pins_mutex);
    std::erase_if(names, [](NameId name) { return !pinned || !pinned->insert(name).second; });
  }
  for (const NameId name : names) objects::Retain(Ledger::Get().AddressOf(name));
}

void ResetPins(bool has_project) {
  const sanitizers::Unseen unseen;
  const std::scoped_lock lock(pins_mutex);
  pinned = has_project ? std::optional(std::set<NameId>()) : std::nullopt;
}

// Any string may be taken for a path, so a project with headers works in a folder that is emptied.
std::filesystem::path WorkingFolder() { return Driver::Folder() / "files"; }

}  // namespace

ProjectRun::ProjectRun(const World& world)
    : world_(world),
      work_(TheProjectWork()),
      has_headers_(world.has_project && !LoadProject().headers.empty()) {
  ResetPins(world.has_project);
  work_.BeginCase(PinObjects);
  if (!has_headers_) return;
  outer_folder_ = std::filesystem::current_path();
  std::filesystem::create_directory(WorkingFolder());
  std::filesystem::current_path(WorkingFolder());
}

// ---- Lines ----

void ProjectRun::RunOn(Thread thread, const std::function<void()>& line) {
  if (has_headers_) BeginNotingAllocations();
  if (thread == CurrentPlace().thread) return work_.RunLine(line);
  Signal done;
  StartOn(thread, [&] {
    work_.RunLine(line);
    work_.ReturnMainThread();
    done.Raise();
  });
  work_.LendMainThread();
  done.Wait();
}

void ProjectRun::Race(std::span<const Frame> lines) {
  // The main thread's line is first, so that the thread is free for the others' dispatch_sync.
  std::vector<Frame> order(lines.begin(), lines.end());
  std::ranges::stable_partition(
      order, [](const Frame& line) { return line.place.thread == Thread::kMain; });
  const size_t on_main = order.front().place.thread == Thread::kMain ? 1 : 0;
  // TSan takes two lines of one thread to be ordered, and libdispatch gives the thread of a line
  // that has ended to the next queue. So no line runs until each has a thread.
  std::latch arrivals(std::ssize(order));
  std::atomic<size_t> turn = 0;
  bool has_raised = false;
  const auto run = [&](size_t index) {
    bool skips = false;
    {
      const sanitizers::Unseen unseen;
      arrivals.arrive_and_wait();
      for (size_t now = turn; now != index; now = turn) turn.wait(now);
      skips = has_raised;
    }
    const Action& call = order[index].action;
    const Routine& method = *RoutineOf(world_, call);
    Ledger::Get().Record(LineBoundary{.ends = false});
    // An exception may have left a lock held.
    bool raises = false;
    if (!skips)
      work_.RunLine(
          [&] { raises = !InvokeNatively(call, method) && method.raises != Raising::kHarmless; });
    // The model learns of it only once waiting work would have run.
    if (raises) work_.Hold(true);
    Ledger::Get().Record(LineBoundary{.ends = true});
    const sanitizers::Unseen unseen;
    has_raised |= raises;
    ++turn;
    turn.notify_all();
  };

  for (const Frame& line : lines) KeepUnretained(line.action);
  if (has_headers_) BeginNotingAllocations();
  std::vector<Signal> ended(order.size());
  for (size_t i = on_main; i < order.size(); ++i) {
    StartOn(order[i].place.thread, [&, i] {
      run(i);
      work_.ReturnMainThread();
      ended[i].Raise();
    });
  }
  if (on_main > 0) run(0);
  for (size_t i = on_main; i < order.size(); ++i) work_.LendMainThread();
  for (size_t i = on_main; i < order.size(); ++i) ended[i].Wait();
}

void ProjectRun::Call(const Action& call, const std::function<void()>& in_script) {
  // The call may wait for held work, which could not then enter the runtime.
  if (world_.project.holds_work && world_.project.reaches_script) {
    work_.Hold(false);
    work_.Finish();
    work_.Hold(true);
  }
  call_ = call;
  routine_ = RoutineOf(world_, call);
  in_script();
  KeepUnretained(call);
  for (void* value : std::exchange(values_, {})) ReleaseValue(value);
}

void ProjectRun::KeepUnretained(const Action& call) {
  const std::optional<NameId> keeper = ReceiverOf(call) ? ReceiverOf(call) : ResultOf(call);
  if (keeper && RoutineOf(world_, call)->keeps == Keeping::kUnretained)
    objects::InPool([&] { RetainArguments(*keeper, call); });
}

void* ProjectRun::MakeValue(int index) {
  return values_.emplace_back(
      NewValueFor(routine_->parameters[index], call_.operands[index].value));
}

void ProjectRun::Turn(const std::function<void()>& ready_tasks) {
  do {
    ready_tasks();
  } while (work_.Finish() || work_.FireTimer());
}

void ProjectRun::EndLine() {
  if (world_.project.abandoned_by) {
    PardonNotedAllocations();
    work_.Hold(true);  // It may need a lock that the exception has left held.
  }
  work_.Finish();
  if (work_.RunsFreely()) PinObjects();
}

// ---- Observations ----

ProjectActivity ProjectRun::Activity() {
  const bool runs_freely = work_.RunsFreely();
  return {.has_pending_work = runs_freely || !work_.Pending().empty(), .runs_freely = runs_freely};
}

std::set<NameId> ProjectRun::InUse(bool by_globals) {
  const std::vector<NameId> names = Ledger::Get().Names();
  std::vector<const void*> addresses;
  for (const NameId name : names) addresses.push_back(Ledger::Get().AddressOf(name));
  const auto reached =
      work_.RunsFreely()
          ? std::nullopt
          : ReachableAmong(addresses, work_.Pending(),
                           by_globals ? work_.Globals() : std::span<const std::byte>());
  std::set<NameId> in_use;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!reached || reached->contains(addresses[i])) in_use.insert(names[i]);
  }
  return in_use;
}

bool ProjectRun::HasLeftovers() { return has_leftovers; }

// ---- The end ----

// An exception may have left a lock held, which matters if a later case can come upon it.
bool ProjectRun::IsSound() {
  const std::optional<Action>& raising = world_.project.abandoned_by;
  if (!raising || !IsCall(*raising)) return true;
  const std::optional<NameId> receiver = ReceiverOf(*raising);
  if (!receiver) return raising->opcode != Opcode::kInvokeClass;
  const void* address = Ledger::Get().AddressOf(*receiver);
  const auto shared = ReachableAmong({address}, {}, work_.Globals());
  return shared && shared->empty();
}

bool ProjectRun::End(bool is_clean) {
  ResetPins(false);
  has_leftovers |= world_.has_project && (!is_clean || world_.project.may_use_globals);
  if (has_headers_) {
    std::filesystem::current_path(outer_folder_);
    std::error_code ignored;  // A thread that runs freely may still be writing there.
    std::filesystem::remove_all(WorkingFolder(), ignored);
  }
  return work_.EndCase();
}

}  // namespace bridgefuzz
