#ifndef RUNTIME_OBJC_BACK_END_H_
#define RUNTIME_OBJC_BACK_END_H_

// What the bridge needs of Apple's libraries beyond <objc/runtime.h>. On Linux, objc_layer/ has it.

#include <objc/message.h>
#include <objc/runtime.h>

#include <cstdint>

#include "objc_layer/entry_points.h"

namespace bridge::objc {

// On the main thread, before other threads use Objective-C.
void InitializeBackEnd();

// The function that sends a message, to be called with the method's own type. `returns_in_memory`
// is for results that the caller allocates, which x86-64 dispatches apart.
inline IMP Dispatcher([[maybe_unused]] bool returns_in_memory = false) {
#ifdef __x86_64__
  if (returns_in_memory) return reinterpret_cast<IMP>(reinterpret_cast<void*>(objc_msgSend_stret));
#endif
  return reinterpret_cast<IMP>(reinterpret_cast<void*>(objc_msgSend));
}

// Whether the pointer holds a small value itself. No real object's address has that bit.
inline bool IsTaggedPointer(id object) {
#ifdef __x86_64__
  constexpr uintptr_t kTag = 1;
#else
  constexpr uintptr_t kTag = uintptr_t{1} << 63U;
#endif
  return (reinterpret_cast<uintptr_t>(object) & kTag) != 0;
}

bool IsBlock(id object);

// One pass of the calling thread's run loop. It fires the timers that are due, and on the main
// thread runs the blocks that wait on the main dispatch queue. Says whether there were any such
// blocks.
enum class Waiting : uint8_t { kNever, kUntilThereIsWork };
bool RunLoopOnce(Waiting waiting);

// Of the calling thread's run loop. Infinite if it has no timer.
double SecondsToNextTimer();

bool IsMainThread();

// The lowest address of the calling thread's stack.
uintptr_t StackEnd();

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_BACK_END_H_
