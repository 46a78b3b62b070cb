#ifndef PROJECT_HOOKS_QUEUES_H_
#define PROJECT_HOOKS_QUEUES_H_

// What libdispatch knows of a queue and does not tell, and the order that follows from it.

#include <dispatch/dispatch.h>

#include <vector>

namespace bridgefuzz::hooks {

void NoteCreated(dispatch_queue_t queue, dispatch_queue_attr_t attributes);
// These two ignore an object that is no queue of the project's.
void NoteTarget(void* object, dispatch_queue_t target);
void NoteSuspension(void* object, int change);

// A block's way through a queue and that queue's targets. Global queues, which order nothing, are
// left out.
class Route {
 public:
  Route(dispatch_queue_t queue, bool barrier);

  bool EndsOnMainThread() const;
  bool IsSuspended() const;
  // Whether the two blocks can never run at once.
  bool Excludes(const Route& other) const;
  // Whether a block that waits here keeps back a later one. In a suspended queue it has not reached
  // that queue's target.
  bool Precedes(const Route& later) const;

  // Calls `block` in an autorelease pool, as Apple's libdispatch would, and tells TSan which other
  // blocks come before and after it.
  void Run(dispatch_block_t block) const;

 private:
  struct Stop {
    dispatch_queue_t queue;
    bool alone;  // The queue is serial, or the block is a barrier there.
  };
  std::vector<Stop> stops_;
};

}  // namespace bridgefuzz::hooks

#endif  // PROJECT_HOOKS_QUEUES_H_
