#ifndef BASE_TEST_SUPPORT_H_
#define BASE_TEST_SUPPORT_H_

#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <thread>

namespace bridgefuzz {

// Calls `wait(seconds)`, which must wait in vain for so long, in a process that is stopped
// meanwhile for just as long. Says whether it waited out both, which a busy machine can only make
// more likely.
inline bool OutlastsAPause(const std::function<void(double seconds)>& wait) {
  constexpr std::chrono::duration<double> kLength(0.6);
  const pid_t waiter = fork();
  if (waiter == 0) {
    const auto start = std::chrono::steady_clock::now();
    std::thread pauser([&] {
      std::this_thread::sleep_for(kLength / 4);
      kill(getpid(), SIGSTOP);
    });
    wait(kLength.count());
    pauser.join();
    // The start of a pause cannot be told from running.
    std::_Exit(std::chrono::steady_clock::now() - start > 1.5 * kLength ? 0 : 1);
  }
  int status = 0;
  if (waitpid(waiter, &status, WUNTRACED) != waiter || !WIFSTOPPED(status)) return false;
  std::this_thread::sleep_for(kLength);
  kill(waiter, SIGCONT);
  return waitpid(waiter, &status, 0) == waiter && status == 0;
}

}  // namespace bridgefuzz

#endif  // BASE_TEST_SUPPORT_H_
