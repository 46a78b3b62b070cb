// A project's sources are compiled with each of these names in place of libdispatch's own. In a
// case they give work to the WorkScheduler. Elsewhere, as under `run`, they give it to libdispatch.
// Both ways tell TSan of the order that libdispatch keeps, which on Linux it cannot see.

#include "project/hooks/dispatch_hooks.h"

#include <Block.h>

#include <atomic>
#include <memory>
#include <thread>

#include "project/hooks/source_hooks.h"

namespace bridgefuzz::hooks {
namespace {

// The scheduler takes the blocks of the threads that it controls. It takes another thread's block
// only if libdispatch would run that ahead of a task that still waits.
bool IsForScheduler(const Submission& submission) {
  if (WorkScheduler::Controls()) return true;
  WorkScheduler::Get().NoteRunningFreely();
  return !WorkScheduler::Get().MakeWayFor(submission);
}

// Gives `submit` a function, and its context, that run the block once.
void SubmitToLibdispatch(const Submission& submission,
                         const std::function<void(void*, dispatch_function_t)>& submit) {
  auto* owned = new Submission(submission);
  owned->block = Block_copy(submission.block);
  sanitizers::HandOver(owned);
  submit(owned, [](void* context) {
    sanitizers::HandedOver(context);
    const std::unique_ptr<Submission> own(static_cast<Submission*>(context));
    if (own->after_group != nullptr) sanitizers::HandedOver(own->after_group);
    const dispatch_block_t block = own->block;
    Route(own->queue, own->barrier).Run(^{
      block();
      Block_release(block);
    });
  });
}

// `wait` returns 0 once it has what it waits for.
intptr_t WaitFor(const void* object, dispatch_time_t timeout,
                 const std::function<intptr_t(dispatch_time_t)>& wait) {
  const auto attempt = [&wait] { return wait(DISPATCH_TIME_NOW) == 0; };
  const bool succeeded = WorkScheduler::Controls() && timeout != DISPATCH_TIME_NOW
                             ? WorkScheduler::Get().Wait(attempt, DelayUntil(timeout))
                             : wait(timeout) == 0;
  if (succeeded) sanitizers::HandedOver(object);
  return succeeded ? 0 : 1;
}

#if __has_feature(thread_sanitizer) && !defined(__APPLE__)
// The header's inline test passes over dispatch_once when the predicate is ~0, and TSan would see
// no order then. So the predicate never gets that value.
void Once(dispatch_once_t* predicate, dispatch_block_t block) {
  constexpr dispatch_once_t kRunning = 1;
  constexpr dispatch_once_t kDone = 2;
  const auto exchange = [predicate](dispatch_once_t expected, dispatch_once_t desired) {
    const sanitizers::Unseen unseen;
    std::atomic_ref(*predicate).compare_exchange_strong(expected, desired);
    return expected;
  };
  if (exchange(0, kRunning) == 0) {
    block();
    sanitizers::HandOver(predicate);
    exchange(kRunning, kDone);
  }
  while (exchange(kDone, kDone) == kRunning) std::this_thread::yield();
  sanitizers::HandedOver(predicate);
}
#else
void Once(dispatch_once_t* predicate, dispatch_block_t block) { dispatch_once(predicate, block); }
#endif

}  // namespace

void Submit(const Submission& submission) {
  if (IsForScheduler(submission)) return WorkScheduler::Get().Submit(submission);
  SubmitToLibdispatch(submission, [&submission](void* context, dispatch_function_t run) {
    if (submission.after_group != nullptr)
      return dispatch_group_notify_f(submission.after_group, submission.queue, context, run);
    (submission.barrier ? dispatch_barrier_async_f : dispatch_async_f)(submission.queue, context,
                                                                       run);
  });
}

void RunNow(const Submission& submission) {
  if (WorkScheduler::Controls()) return WorkScheduler::Get().RunNow(submission);
  WorkScheduler::Get().AwaitWayFor(submission);
  // The main queue runs it on another thread.
  Submission own = submission;
  sanitizers::HandOver(&own);
  (own.barrier ? dispatch_barrier_sync_f : dispatch_sync_f)(own.queue, &own, [](void* context) {
    sanitizers::HandedOver(context);
    const auto& given = *static_cast<const Submission*>(context);
    Route(given.queue, given.barrier).Run(given.block);
    sanitizers::HandOver(context);
  });
  sanitizers::HandedOver(&own);
}

// NOLINTBEGIN(readability-identifier-naming): CMakeLists.txt spells these names.
extern "C" {

// ---- Queues ----

dispatch_queue_t bridgefuzz_dispatch_queue_create(const char* label,
                                                  dispatch_queue_attr_t attributes) {
  dispatch_queue_t queue = dispatch_queue_create(label, attributes);
  NoteCreated(queue, attributes);
  return queue;
}

void bridgefuzz_dispatch_set_target_queue(dispatch_queue_t object, dispatch_queue_t target) {
  dispatch_set_target_queue(object, target);
  NoteTarget(object, target);
}

// Apple's header gives the renamed function the symbol of libdispatch's own.
#ifdef __APPLE__
[[gnu::visibility("hidden")]] dispatch_queue_t bridgefuzz_dispatch_queue_create_with_target(
    const char*, dispatch_queue_attr_t,
    dispatch_queue_t) __asm("_dispatch_queue_create_with_target$V2");
#endif
dispatch_queue_t bridgefuzz_dispatch_queue_create_with_target(const char* label,
                                                              dispatch_queue_attr_t attributes,
                                                              dispatch_queue_t target) {
  dispatch_queue_t queue = bridgefuzz_dispatch_queue_create(label, attributes);
  if (target != nullptr) bridgefuzz_dispatch_set_target_queue(queue, target);
  return queue;
}

void bridgefuzz_dispatch_suspend(dispatch_queue_t object) {
  dispatch_suspend(object);
  if (!NoteSourceSuspension(object, 1)) NoteSuspension(object, 1);
}

void bridgefuzz_dispatch_resume(dispatch_queue_t object) {
  if (!NoteSourceSuspension(object, -1)) NoteSuspension(object, -1);
  dispatch_resume(object);
}

// ---- Blocks ----

void bridgefuzz_dispatch_async(dispatch_queue_t queue, dispatch_block_t block) {
  Submit({queue, block});
}

void bridgefuzz_dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block) {
  Submit({queue, block, true});
}

void bridgefuzz_dispatch_sync(dispatch_queue_t queue, dispatch_block_t block) {
  RunNow({queue, block});
}

void bridgefuzz_dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block) {
  RunNow({queue, block, true});
}

void bridgefuzz_dispatch_after(dispatch_time_t time, dispatch_queue_t queue,
                               dispatch_block_t block) {
  if (IsForScheduler({queue, block})) {
    if (const Delay delay = DelayUntil(time))
      WorkScheduler::Get().Submit({.queue = queue, .block = block, .after_delay = delay});
    return;
  }
  SubmitToLibdispatch({queue, block}, [time, queue](void* context, dispatch_function_t run) {
    dispatch_after_f(time, queue, context, run);
  });
}

void bridgefuzz_dispatch_once(dispatch_once_t* predicate, dispatch_block_t block) {
  Once(predicate, block);
}

void bridgefuzz_dispatch_apply(size_t count, dispatch_queue_t queue, void (^block)(size_t)) {
  // Its address is TSan's token for the start, and that of its second member for the end.
  struct Loop {
    Route route;
    void (^block)(size_t);
  } loop = {Route(queue, false), block};
  sanitizers::HandOver(&loop);
  dispatch_apply_f(count, queue, &loop, [](void* context, size_t index) {
    sanitizers::HandedOver(context);
    const Loop* const own = static_cast<const Loop*>(context);
    own->route.Run(^{
      own->block(index);
    });
    sanitizers::HandOver(&own->block);
  });
  sanitizers::HandedOver(&loop.block);
}

// ---- Groups and semaphores ----

void bridgefuzz_dispatch_group_leave(dispatch_group_t group) {
  sanitizers::HandOver(group);
  dispatch_group_leave(group);
  WorkScheduler::Get().NoteGroupLeft();
}

void bridgefuzz_dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue,
                                     dispatch_block_t block) {
  dispatch_group_enter(group);
  const dispatch_block_t run_and_leave = ^{
    block();
    bridgefuzz_dispatch_group_leave(group);
  };
  Submit({queue, run_and_leave});
}

void bridgefuzz_dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue,
                                      dispatch_block_t block) {
  Submit({.queue = queue, .block = block, .after_group = group});
}

intptr_t bridgefuzz_dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout) {
  return WaitFor(group, timeout,
                 [group](dispatch_time_t until) { return dispatch_group_wait(group, until); });
}

intptr_t bridgefuzz_dispatch_semaphore_signal(dispatch_semaphore_t semaphore) {
  sanitizers::HandOver(semaphore);
  return dispatch_semaphore_signal(semaphore);
}

intptr_t bridgefuzz_dispatch_semaphore_wait(dispatch_semaphore_t semaphore,
                                            dispatch_time_t timeout) {
  return WaitFor(semaphore, timeout, [semaphore](dispatch_time_t until) {
    return dispatch_semaphore_wait(semaphore, until);
  });
}

// ---- The same with a function in place of the block ----

#define WITH_FUNCTION(name, arguments, ...)                                          \
  void bridgefuzz_##name##_f(__VA_ARGS__, void* context, dispatch_function_t work) { \
    bridgefuzz_##name(UNPACK arguments, ^{                                           \
      work(context);                                                                 \
    });                                                                              \
  }
#define UNPACK(...) __VA_ARGS__

WITH_FUNCTION(dispatch_async, (queue), dispatch_queue_t queue)
WITH_FUNCTION(dispatch_barrier_async, (queue), dispatch_queue_t queue)
WITH_FUNCTION(dispatch_sync, (queue), dispatch_queue_t queue)
WITH_FUNCTION(dispatch_barrier_sync, (queue), dispatch_queue_t queue)
WITH_FUNCTION(dispatch_after, (time, queue), dispatch_time_t time, dispatch_queue_t queue)
WITH_FUNCTION(dispatch_once, (predicate), dispatch_once_t* predicate)
WITH_FUNCTION(dispatch_group_async, (group, queue), dispatch_group_t group, dispatch_queue_t queue)
WITH_FUNCTION(dispatch_group_notify, (group, queue), dispatch_group_t group, dispatch_queue_t queue)
}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace bridgefuzz::hooks
