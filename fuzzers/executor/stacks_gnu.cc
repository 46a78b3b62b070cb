#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "fuzzers/executor/stacks.h"

namespace bridgefuzz {

std::vector<uint64_t> OtherThreads() {
  std::vector<uint64_t> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    const uint64_t thread = std::stoull(entry.path().filename());
    if (std::cmp_not_equal(thread, syscall(SYS_gettid))) threads.push_back(thread);
  }
  return threads;
}

bool SignalThread(uint64_t thread, int signal) {
  return syscall(SYS_tgkill, getpid(), thread, signal) == 0;
}

}  // namespace bridgefuzz
