// Of threads, libdispatch and the run loop.

#include <dispatch/dispatch.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <latch>
#include <string>
#include <thread>

#include "fuzzers/fixtures/threads.h"
#include "fuzzers/scheduling/stacks.h"
#include "probes/probe.h"
#include "runtime/objc/back_end.h"
#include "runtime/threading/thread_cleanup.h"

namespace bridgefuzz {
namespace {

using bridge::objc::IsMainThread;
using bridge::objc::RunLoopOnce;
using bridge::objc::StackEnd;
using bridge::objc::Waiting;

std::atomic<int> runs_on_main;

void CountRunOnMain(void* /*context*/) { runs_on_main += IsMainThread() ? 1 : 0; }

void RunLoopPollsMainQueue() {
  dispatch_async_f(dispatch_get_main_queue(), nullptr, CountRunOnMain);
  PROBE_THAT(runs_on_main == 0);
  PROBE_THAT(RunLoopOnce(Waiting::kNever));
  PROBE_THAT(runs_on_main == 1);
  // This ends only if a run loop that has nothing to do says so.
  while (RunLoopOnce(Waiting::kNever)) {
  }
}

void RunLoopWakesForMainQueue() {
  dispatch_after_f(dispatch_time(DISPATCH_TIME_NOW, 20 * NSEC_PER_MSEC), dispatch_get_main_queue(),
                   nullptr, CountRunOnMain);
  while (runs_on_main == 0) PROBE_THAT(RunLoopOnce(Waiting::kUntilThereIsWork));
}

void QueuesAreToldApart() {
  PROBE_THAT(IsMainThread());
  for (const Thread thread : {Thread::kBg1, Thread::kBg2}) {
    RunOn(thread, [thread] {
      PROBE_THAT(!IsMainThread());
      PROBE_THAT(CurrentPlace() == Place{thread});
    });
  }
}

void BlockedQueuesHaveThreads() {
  constexpr int kQueues = 32;
  static std::latch all_running(kQueues + 1);
  for (int i = 0; i < kQueues; ++i) {
    dispatch_async_f(dispatch_queue_create("probe", DISPATCH_QUEUE_SERIAL), nullptr,
                     [](void* /*context*/) { all_running.arrive_and_wait(); });
  }
  all_running.arrive_and_wait();
}

void DispatchThreadsHaveStacks() {
  static Signal started;
  static Signal never;
  static void* caller;
  const auto block = []() __attribute__((noinline)) {
    caller = __builtin_return_address(0);
    started.Raise();
    never.Wait();
    FailProbe("the queue to stay blocked");
  };
  StartOn(Thread::kBg1, block);
  started.Wait();
  const auto has_blocked_frame = [](const ThreadStack& stack) {
    return std::ranges::count(stack.frames, caller) > 0;
  };
  PROBE_THAT(std::ranges::any_of(ReadOtherStacks(), has_blocked_frame));
}

uintptr_t StackPosition() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

// Crashes if the stack ends sooner.
[[gnu::noinline, clang::no_sanitize("address")]] int UseStackDownTo(uintptr_t address) {
  std::array<char, 4096> frame;
  char* volatile kept = frame.data();
  *kept = 0;
  return (StackPosition() > address ? UseStackDownTo(address) : 0) + *kept;
}

void StacksAreAsLargeAsTheySay() {
  const auto examine = [] {
    constexpr uintptr_t kKilobyte = 1024;
    constexpr uintptr_t kMostToUse = 16 * kKilobyte * kKilobyte;
    PROBE_THAT(StackEnd() + 400 * kKilobyte < StackPosition());
    UseStackDownTo(std::max(StackEnd() + 64 * kKilobyte, StackPosition() - kMostToUse));
  };
  examine();
  std::thread(examine).join();
  RunOn(Thread::kBg1, examine);
}

std::atomic<int> destroyed_at_exit;

struct CountsItsEnd {
  ~CountsItsEnd() { ++destroyed_at_exit; }
};

const bridge::PerThread<CountsItsEnd> kProbeCache("probe");

void ThreadExitDestroysItsData() {
  std::thread([] {
    [[maybe_unused]] thread_local const CountsItsEnd variable;
    kProbeCache.Get();
  }).join();
  PROBE_THAT(destroyed_at_exit == 2);
}

}  // namespace

std::vector<Probe> ThreadProbes() {
  return {
      {"main-queue", "one turn of the run loop runs the main queue, and says whether it did",
       "queued releases, and `turn`", RunLoopPollsMainQueue},
      {"main-queue-wait", "a waiting run loop wakes for the main queue", "timers and workers",
       RunLoopWakesForMainQueue},
      {"queue-identity", "code can tell which serial queue runs it, and that it is not on main",
       "the `dealloc-thread` check", QueuesAreToldApart},
      {"queue-threads", "each blocked serial queue has a thread of its own",
       "`together` groups and stress", BlockedQueuesHaveThreads},
      {"queue-stacks", "another thread can read the stack of a dispatch thread", "reports of hangs",
       DispatchThreadsHaveStacks},
      {"stack-size", "each kind of thread has the stack that it reports, and at least 400 KB",
       "turning deep recursion into a RangeError", StacksAreAsLargeAsTheySay},
      {"thread-exit", "an exiting thread destroys its caches and its thread_local variables",
       "the `leak` check, and seeing a worker end", ThreadExitDestroysItsData},
  };
}

}  // namespace bridgefuzz
