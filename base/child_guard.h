#ifndef BASE_CHILD_GUARD_H_
#define BASE_CHILD_GUARD_H_

#include <sys/types.h>

#include <mutex>
#include <reproc++/reproc.hpp>
#include <set>

namespace bridgefuzz {

// Kills this process's children when it ends, however it does, SIGKILL included.
//
// A shell waits for the end of a pipe that only this process holds. macOS has no signal for a
// parent's death, and that of Linux comes when the thread that started the child ends. A process
// group of their own would take the children away from the terminal, and from Ctrl-Z.
class ChildGuard {
 public:
  // Starts the shell at the first call. Throws HarnessError if it cannot.
  static ChildGuard& Get();

  void Add(pid_t child);
  // For as soon as the child has been reaped, since its ID may then go to another process.
  void Remove(pid_t child);

 private:
  ChildGuard();
  ~ChildGuard();

  void SendChildren();

  std::mutex mutex_;
  std::set<pid_t> children_;
  reproc::process shell_;
};

}  // namespace bridgefuzz

#endif  // BASE_CHILD_GUARD_H_
