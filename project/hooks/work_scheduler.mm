#include "project/hooks/work_scheduler.h"

#include <Block.h>
#import <Foundation/Foundation.h>

#include <algorithm>
#include <utility>

namespace bridgefuzz::hooks {
namespace {

using std::chrono::milliseconds;

constexpr size_t kRunnersInTurn = 8;
// A timer that sets itself again would never let a case end.
constexpr int kMostGenerations = 8;
constexpr int kPatrolsBeforeHeldWorkStarts = 8;

thread_local bool is_controlled = false;

// Orders all of one case's work before the next case.
const char kEndOfCase = 0;

}  // namespace

Delay DelayUntil(dispatch_time_t time) {
  if (time == DISPATCH_TIME_FOREVER) return std::nullopt;
  if (time == DISPATCH_TIME_NOW) return milliseconds(0);
  // A time on the wall clock is negative. The unit is the machine's own.
  const dispatch_time_t now = static_cast<int64_t>(time) < 0 ? dispatch_walltime(nullptr, 0)
                                                             : dispatch_time(DISPATCH_TIME_NOW, 0);
  const auto millisecond = static_cast<int64_t>(dispatch_time(now, NSEC_PER_MSEC) - now);
  const auto ahead = static_cast<int64_t>(time - now);
  return milliseconds(std::max<int64_t>(0, (ahead / (millisecond / 2) + 1) / 2));
}

thread_local WorkScheduler::Task* WorkScheduler::current_ = nullptr;

WorkScheduler& WorkScheduler::Get() {
  static auto* const scheduler = new WorkScheduler;
  return *scheduler;
}

bool WorkScheduler::Controls() { return is_controlled; }

void WorkScheduler::NoteRunningFreely(bool for_good) {
  void (*tell)() = nullptr;
  {
    const Guard guard(mutex_);
    runs_freely_for_good_ |= for_good;
    if (!std::exchange(runs_freely_, true)) tell = on_running_freely_;
  }
  if (tell != nullptr) tell();
}

bool WorkScheduler::MakeWay(Guard& guard, const Route& route) {
  // libdispatch has the main queue's tasks from the start, and the others once they are inside.
  const auto is_ahead = [&route](const Task& task) {
    return task.block != nullptr && task.state != State::kDeferred && !task.is_inside_queue &&
           !task.route.EndsOnMainThread() && task.route.Precedes(route);
  };
  while (std::ranges::any_of(tasks_, is_ahead)) {
    if (!Step(guard)) return false;
  }
  return true;
}

bool WorkScheduler::MakeWayFor(const Submission& submission) {
  const Route route(submission.queue, submission.barrier);
  Guard guard(mutex_);
  return MakeWay(guard, route);
}

void WorkScheduler::AwaitWayFor(const Submission& submission) {
  const Route route(submission.queue, submission.barrier);
  Guard guard(mutex_);
  // Nothing tells of a queue that is resumed, or of a semaphore that is signalled.
  while (!MakeWay(guard, route)) changed_.wait_for(guard.lock, milliseconds(1));
}

// ---- Taking work ----

WorkScheduler::Task& WorkScheduler::Add(const Guard& /*guard*/, const Submission& submission) {
  if (tasks_added_ == 0) std::thread([this] { Patrol(); }).detach();
  tasks_.push_back({submission, Route(submission.queue, submission.barrier)});
  Task& task = tasks_.back();
  task.number = ++tasks_added_;
  task.generation = current_ == nullptr ? 0 : current_->generation;
  return task;
}

void WorkScheduler::Enqueue(const Guard& /*guard*/, Task& task) {
  task.state = State::kQueued;
  task.due.reset();
  tasks_.splice(tasks_.end(), tasks_, std::ranges::find(tasks_, task.number, &Task::number));
  if (!task.route.EndsOnMainThread()) return;
  dispatch_async_f(task.queue, reinterpret_cast<void*>(task.number),
                   [](void* number) { Get().RunOnMainThread(reinterpret_cast<uint64_t>(number)); });
}

void WorkScheduler::Submit(const Submission& submission) {
  Submission owned = submission;
  owned.block = Block_copy(submission.block);
  dispatch_retain(owned.queue);
  if (owned.after_group != nullptr) dispatch_retain(owned.after_group);
  sanitizers::HandOver(owned.block);
  {
    const Guard guard(mutex_);
    Task& task = Add(guard, owned);
    if (!task.after_delay && task.after_group == nullptr) return Enqueue(guard, task);
    task.state = State::kDeferred;
    if (task.after_delay) task.due = clock_ + *task.after_delay;
  }
  if (owned.after_group != nullptr) NoteGroupLeft();
}

void WorkScheduler::NoteGroupLeft() {
  const Guard guard(mutex_);
  std::vector<Task*> due;
  for (Task& task : tasks_) {
    if (task.state == State::kDeferred && task.after_group != nullptr &&
        dispatch_group_wait(task.after_group, DISPATCH_TIME_NOW) == 0) {
      due.push_back(&task);
    }
  }
  for (Task* task : due) Enqueue(guard, *task);
}

void WorkScheduler::Cancel(const void* owner) {
  while (true) {
    Submission cancelled;
    {
      const Guard guard(mutex_);
      const auto found = std::ranges::find_if(tasks_, [owner](const Task& task) {
        return task.owner == owner && task.state <= State::kQueued;
      });
      if (found == tasks_.end()) return;
      cancelled = *found;
      tasks_.erase(found);
    }
    Block_release(cancelled.block);
    dispatch_release(cancelled.queue);
  }
}

// ---- Waiting ----

void WorkScheduler::RunNow(const Submission& submission) {
  const Route route(submission.queue, submission.barrier);
  const dispatch_block_t block = submission.block;
  if (route.EndsOnMainThread() && ![NSThread isMainThread]) {
    const auto done = std::make_shared<std::atomic<bool>>();
    // The task may outlive this call, and so must not try to release a block that is on this stack.
    void* const unretained = reinterpret_cast<void*>(block);
    const dispatch_block_t visit = ^{
      reinterpret_cast<dispatch_block_t>(unretained)();
      done->store(true, std::memory_order_release);
    };
    Submit({submission.queue, visit});
    Wait([done] { return done->load(std::memory_order_relaxed); }, std::nullopt);
    std::ignore = done->load(std::memory_order_acquire);
    return;
  }

  Task* place = nullptr;
  {
    const Guard guard(mutex_);
    place = &Add(guard, {submission.queue, nullptr, submission.barrier});
    place->thread = std::this_thread::get_id();
  }
  Wait(
      [this, place] {
        if (!IsNext(*place)) return false;
        place->state = State::kInCaller;
        return true;
      },
      std::nullopt);
  // An exception that left libdispatch would leave its queue locked.
  __block id raised = nil;
  (submission.barrier ? dispatch_barrier_sync : dispatch_sync)(submission.queue, ^{
    route.Run(^{
      @try {
        block();
      } @catch (id exception) {
        raised = [exception retain];
      }
    });
  });
  Remove(*place);
  if (raised != nil) @throw [raised autorelease];
}

bool WorkScheduler::Wait(const std::function<bool()>& attempt, Delay timeout) {
  Guard guard(mutex_);
  if (attempt()) return true;
  const Delay due = timeout ? Delay(clock_ + *timeout) : std::nullopt;
  if (current_ == nullptr || current_->state != State::kRunning)
    return WaitInLine(guard, attempt, due);

  Task& task = *current_;
  task.state = State::kBlocked;
  task.attempt = &attempt;
  task.due = due;
  changed_.notify_all();
  changed_.wait(guard.lock, [&task] { return task.state == State::kRunning; });
  task.due.reset();
  return std::exchange(task.attempt, nullptr) == nullptr;
}

bool WorkScheduler::WaitInLine(Guard& guard, const std::function<bool()>& attempt, Delay due) {
  const auto began = std::chrono::steady_clock::now();
  const bool is_off_main = ![NSThread isMainThread];
  bool has_borrowed = false;
  while (!attempt()) {
    if (Step(guard)) continue;
    const auto on_main = [](const Task& task) {
      return task.state != State::kDeferred && task.block != nullptr &&
             task.route.EndsOnMainThread();
    };
    if (is_off_main && std::ranges::any_of(tasks_, on_main)) {
      has_borrowed = line_needs_main_thread_ = true;
      changed_.notify_all();
    } else if (Fire(guard, is_off_main, due)) {
      continue;
    }
    const bool others_run = runs_freely_ || has_borrowed || Has(guard, State::kRunning);
    if (due && (!others_run || std::chrono::steady_clock::now() - began > kPatience)) {
      clock_ = std::max(clock_, *due);
      return false;
    }
    // Nothing tells of what a thread that runs freely does.
    changed_.wait_for(guard.lock, milliseconds(1));
  }
  return true;
}

// ---- Choosing ----

// A dispatch_sync from inside its own queue is let through, for libdispatch to refuse.
bool WorkScheduler::IsNext(const Task& task) const {
  for (const Task& earlier : tasks_) {
    if (&earlier == &task) break;
    const bool is_caller = task.block == nullptr && earlier.thread == task.thread;
    if (earlier.state == State::kDeferred || is_caller) continue;
    if (earlier.state == State::kQueued ? earlier.route.Precedes(task.route)
                                        : earlier.route.Excludes(task.route)) {
      return false;
    }
  }
  return !task.route.IsSuspended();
}

bool WorkScheduler::Has(const Guard& /*guard*/, State state) const {
  return std::ranges::count(tasks_, state, &Task::state) > 0;
}

bool WorkScheduler::Step(Guard& guard) {
  const auto chosen = std::ranges::find_if(tasks_, [this](const Task& task) {
    if (task.state == State::kBlocked) return (*task.attempt)();
    return task.state == State::kQueued && task.block != nullptr &&
           !task.route.EndsOnMainThread() && IsNext(task);
  });
  if (chosen == tasks_.end()) return false;
  ++progress_;
  chosen->attempt = nullptr;
  if (std::exchange(chosen->state, State::kRunning) == State::kQueued) {
    Start(guard, *chosen);
  } else {
    changed_.notify_all();
  }
  changed_.wait_for(guard.lock, kPatience, [this, number = chosen->number] {
    const auto task = std::ranges::find(tasks_, number, &Task::number);
    return task == tasks_.end() || task->state != State::kRunning;
  });
  return true;
}

void WorkScheduler::Start(const Guard& /*guard*/, Task& task) {
  size_t index = next_runner_++ % kRunnersInTurn;
  while (index < runners_.size() && runners_[index].task != nullptr) ++index;
  if (index >= runners_.size()) {
    index = runners_.size();
    std::thread([this, &runner = runners_.emplace_back()] { Serve(runner); }).detach();
  }
  runners_[index].task = &task;
  runners_[index].woken.notify_one();
}

bool WorkScheduler::Fire(const Guard& guard, bool on_main_too, Delay limit) {
  Task* first = nullptr;
  for (Task& task : tasks_) {
    const bool waits = task.state == State::kDeferred || task.state == State::kBlocked;
    if (!waits || !task.due || task.generation >= kMostGenerations) continue;
    if ((limit && task.due > limit) || (!on_main_too && task.route.EndsOnMainThread())) continue;
    if (first == nullptr || task.due < first->due) first = &task;
  }
  if (first == nullptr) return false;
  clock_ = std::max(clock_, first->due.value_or(clock_));
  ++first->generation;
  if (first->state == State::kDeferred) {
    Enqueue(guard, *first);
  } else {
    first->state = State::kRunning;
    changed_.notify_all();
  }
  return true;
}

// ---- Running ----

void WorkScheduler::Run(Task& task) {
  sanitizers::HandedOver(task.block);
  if (task.after_group != nullptr) sanitizers::HandedOver(task.after_group);
  Task* const outer = std::exchange(current_, &task);
  const dispatch_block_t block = task.block;
  const Route* const route = &task.route;
  Task* const own = &task;
  const dispatch_block_t run = ^{
    {
      const Guard guard(mutex_);
      own->is_inside_queue = true;
      changed_.notify_all();
    }
    route->Run(^{
      block();
      Block_release(block);  // What it has captured may die here.
    });
  };
  if (route->EndsOnMainThread()) {
    run();
  } else {
    (task.barrier ? dispatch_barrier_sync : dispatch_sync)(task.queue, run);
  }
  current_ = outer;
  sanitizers::HandOver(&kEndOfCase);
}

void WorkScheduler::Remove(const Task& task) {
  const Guard guard(mutex_);
  if (task.block != nullptr) dispatch_release(task.queue);
  if (task.after_group != nullptr) dispatch_release(task.after_group);
  for (Runner& runner : runners_) {
    if (runner.task == &task) runner.task = nullptr;
  }
  tasks_.remove_if([&task](const Task& other) { return &other == &task; });
  changed_.notify_all();
}

bool WorkScheduler::RunOnMainThread(std::optional<uint64_t> number) {
  Task* task = nullptr;
  {
    const Guard guard(mutex_);
    const auto found = std::ranges::find_if(tasks_, [number](const Task& other) {
      return other.state == State::kQueued && other.block != nullptr &&
             other.route.EndsOnMainThread() && number.value_or(other.number) == other.number;
    });
    if (found == tasks_.end()) return false;
    task = &*found;
    task->state = State::kInCaller;
    task->thread = std::this_thread::get_id();
  }
  Run(*task);
  Remove(*task);
  return true;
}

void WorkScheduler::Serve(Runner& runner) {
  is_controlled = true;
  while (true) {
    Task* task = nullptr;
    {
      Guard guard(mutex_);
      runner.woken.wait(guard.lock, [&runner] { return runner.task != nullptr; });
      task = runner.task;
      task->thread = std::this_thread::get_id();
    }
    Run(*task);
    Remove(*task);
  }
}

void WorkScheduler::Patrol() {
  uint64_t seen = 0;
  for (int patrols = 0;; ++patrols) {
    std::this_thread::sleep_for(kPatience);
    Guard guard(mutex_);
    if (lines_running_ == 0 || std::exchange(seen, progress_) != progress_) patrols = 0;
    if (patrols < (held_ ? kPatrolsBeforeHeldWorkStarts : 1)) continue;
    while (lines_running_ > 0 && Step(guard)) {
    }
  }
}

// ---- The harness's side ----

void WorkScheduler::BeginCase(void (*on_running_freely)()) {
  is_controlled = true;
  const Guard guard(mutex_);
  on_running_freely_ = on_running_freely;
  always_runs_freely_ = always_runs_freely_.value_or(runs_freely_for_good_);
  runs_freely_ = runs_freely_for_good_;
  held_ = false;
  next_runner_ = 0;
}

bool WorkScheduler::EndCase() {
  sanitizers::HandedOver(&kEndOfCase);
  const Guard guard(mutex_);
  on_running_freely_ = nullptr;
  // A later case could wait for what a background task was to have signalled.
  const bool drops_background_work = std::ranges::any_of(tasks_, [](const Task& task) {
    return task.state == State::kQueued && !task.route.EndsOnMainThread();
  });
  for (auto task = tasks_.begin(); task != tasks_.end();) {
    const bool has_started = task->state > State::kQueued || task->block == nullptr;
    if (const auto passed = task++; !has_started)
      abandoned_.splice(abandoned_.end(), tasks_, passed);
  }
  return tasks_.empty() && !drops_background_work && always_runs_freely_ == runs_freely_for_good_;
}

void WorkScheduler::RunLine(const std::function<void()>& line) {
  const auto count = [this](int change) {
    const Guard guard(mutex_);
    lines_running_ += change;
    line_needs_main_thread_ = false;
    ++progress_;
  };
  const bool was_controlled = std::exchange(is_controlled, true);
  count(1);
  line();
  count(-1);
  is_controlled = was_controlled;
}

void WorkScheduler::LendMainThread() {
  while (true) {
    {
      Guard guard(mutex_);
      changed_.wait(guard.lock,
                    [this] { return line_needs_main_thread_ || main_thread_returns_ > 0; });
      if (!std::exchange(line_needs_main_thread_, false)) {
        --main_thread_returns_;
        return;
      }
    }
    while (RunOnMainThread(std::nullopt)) {
    }
  }
}

void WorkScheduler::ReturnMainThread() {
  const Guard guard(mutex_);
  ++main_thread_returns_;
  changed_.notify_all();
}

bool WorkScheduler::Finish() {
  Guard guard(mutex_);
  for (bool ran = false;; ran = true) {
    if (!held_ && Step(guard)) continue;
    if (!Has(guard, State::kRunning)) return ran;
    changed_.wait(guard.lock);
  }
}

void WorkScheduler::Hold(bool held) {
  const Guard guard(mutex_);
  held_ = held;
}

bool WorkScheduler::FireTimer() {
  const Guard guard(mutex_);
  return Fire(guard, true, std::nullopt);
}

bool WorkScheduler::RunsFreely() {
  const Guard guard(mutex_);
  return runs_freely_;
}

std::vector<const void*> WorkScheduler::Pending() {
  const Guard guard(mutex_);
  std::vector<const void*> blocks;
  for (const Task& task : tasks_) blocks.push_back(reinterpret_cast<const void*>(task.block));
  return blocks;
}

}  // namespace bridgefuzz::hooks
