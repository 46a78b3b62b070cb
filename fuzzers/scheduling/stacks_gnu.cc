#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

#include "fuzzers/scheduling/stacks.h"

namespace bridgefuzz {
namespace {

// TSan's own thread dies of any handler. It alone blocks SIGPROF, which libdispatch lets through.
bool BelongsToSanitizer(const std::filesystem::path& task) {
  std::ifstream status(task / "status");
  std::string word;
  while (status >> word && word != "SigBlk:") {
  }
  uint64_t blocked = 0;
  status >> std::hex >> blocked;
  return ((blocked >> (SIGPROF - 1)) & 1U) != 0;
}

}  // namespace

std::vector<uint64_t> OtherThreads() {
  std::vector<uint64_t> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    const uint64_t thread = std::stoull(entry.path().filename());
    if (std::cmp_equal(thread, syscall(SYS_gettid)) || BelongsToSanitizer(entry)) continue;
    threads.push_back(thread);
  }
  return threads;
}

bool SignalThread(uint64_t thread, int signal) {
  return syscall(SYS_tgkill, getpid(), thread, signal) == 0;
}

}  // namespace bridgefuzz
