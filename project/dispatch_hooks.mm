// Linked into a project's library, whose sources are compiled with each of these names in place of
// libdispatch's own. The work still goes to the real queues. These let a line wait for it, give it
// the pool that Apple's libdispatch would, and tell TSan of the order that libdispatch keeps.

#include <Block.h>
#import <Foundation/Foundation.h>
#include <dispatch/dispatch.h>

#include <atomic>

#include "sanitizers/annotations.h"
#include "sanitizers/edge_counters.h"

namespace {

std::atomic<bool> has_had_work;

dispatch_group_t Work() {
  static dispatch_group_t group = dispatch_group_create();
  return group;
}

void RunOn(dispatch_queue_t queue, dispatch_block_t block) {
  sanitizers::HandedOver(queue);
  @autoreleasepool {
    block();
  }
}

void Submit(decltype(dispatch_async_f)* submit, dispatch_queue_t queue, dispatch_block_t block) {
  struct Submission {
    dispatch_queue_t queue;
    dispatch_block_t block;
    bool awaited;
  };
  // The main queue runs when the case says so.
  auto* submission = new Submission{queue, Block_copy(block), queue != dispatch_get_main_queue()};
  if (submission->awaited) {
    has_had_work.store(true, std::memory_order_relaxed);
    dispatch_group_enter(Work());
  }
  sanitizers::HandOver(submission);
  submit(queue, submission, [](void* context) {
    sanitizers::HandedOver(context);
    const auto [queue, block, awaited] = *static_cast<Submission*>(context);
    delete static_cast<Submission*>(context);
    RunOn(queue, block);
    // What the block has captured may die here.
    @autoreleasepool {
      Block_release(block);
    }
    sanitizers::HandOver(queue);
    sanitizers::HandOver(&has_had_work);
    if (awaited) dispatch_group_leave(Work());
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): CMakeLists.txt spells these names.
extern "C" {

void bridgefuzz_dispatch_async(dispatch_queue_t queue, dispatch_block_t block) {
  Submit(dispatch_async_f, queue, block);
}

void bridgefuzz_dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block) {
  Submit(dispatch_barrier_async_f, queue, block);
}

void bridgefuzz_dispatch_async_f(dispatch_queue_t queue, void* context, dispatch_function_t work) {
  bridgefuzz_dispatch_async(queue, ^{
    work(context);
  });
}

void bridgefuzz_dispatch_sync(dispatch_queue_t queue, dispatch_block_t block) {
  dispatch_sync(queue, ^{
    RunOn(queue, block);
    sanitizers::HandOver(queue);
  });
}

bool bridgefuzz_await_work() {
  dispatch_group_wait(Work(), DISPATCH_TIME_FOREVER);
  sanitizers::HandedOver(&has_had_work);
  return has_had_work.exchange(false, std::memory_order_relaxed);
}

void bridgefuzz_edge_counters(std::span<uint8_t>* counters) {
  *counters = sanitizers::OwnEdgeCounters();
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
