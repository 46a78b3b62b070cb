#ifndef PROJECT_WORK_H_
#define PROJECT_WORK_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace bridgefuzz {

// What a project's code leaves to be done later: blocks on dispatch queues, and timers. From the
// first BeginCase() on, none of it runs until the harness says so, which makes a case repeatable.
// TSan is told only of the order that libdispatch promises. So it takes background work to overlap
// every later line, although the harness waits for it.
//
// hooks/ implements it inside the project's library. This class serves a project with no sources.
class ProjectWork {
 public:
  virtual ~ProjectWork() = default;

  // On the main thread. `on_running_freely` is called before the project's code hands work to a
  // thread for which no line can wait, such as an NSOperationQueue's. It has no context, which
  // could be reached from Globals().
  virtual void BeginCase(void (* /*on_running_freely*/)()) {}
  // What has not started never will. Returns false if a later case could suffer from what is left.
  virtual bool EndCase() { return true; }

  // Calls `line` on this thread. If that waits for background work, the work starts.
  virtual void RunLine(const std::function<void()>& line) { line(); }
  // The main thread, while a line runs elsewhere, serves that line's dispatch_sync. Each call of
  // the first returns after one call of the second.
  virtual void LendMainThread() {}
  virtual void ReturnMainThread() {}

  // Runs background work, unless it is held, until none can go on. Says whether any ran.
  virtual bool Finish() { return false; }
  virtual void Hold(bool /*held*/) {}
  // Hands the earliest timer to its queue, whatever its delay. False if there is none.
  virtual bool FireTimer() { return false; }

  virtual bool RunsFreely() { return false; }
  // Of each piece of unfinished work, an address from which what it holds can be reached.
  virtual std::vector<const void*> Pending() { return {}; }
  // The variables of the project's library.
  virtual std::span<const std::byte> Globals() { return {}; }

  // Says that a queue which the harness has made is concurrent.
  virtual void NoteConcurrent(void* /*queue*/) {}
};

}  // namespace bridgefuzz

#endif  // PROJECT_WORK_H_
