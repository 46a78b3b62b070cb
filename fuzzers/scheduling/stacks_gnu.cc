// Each thread records its own stack, in a signal handler.

#include <execinfo.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <utility>

#include "fuzzers/scheduling/stacks.h"

namespace bridgefuzz {
namespace {

// libdispatch's threads block most signals, but never the synchronous ones.
constexpr int kStackSignal = SIGSYS;

// The thread that may write the frames. One that answers too late finds that it no longer is.
std::atomic<uint64_t> asked_thread;
std::array<void*, kMaxFrames> recorded_frames;
std::atomic<int> recorded_depth;

void RecordOwnStack(int /*signal*/) {
  uint64_t self = syscall(SYS_gettid);
  if (!asked_thread.compare_exchange_strong(self, 0)) return;
  recorded_depth = backtrace(recorded_frames.data(), recorded_frames.size());
}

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

std::vector<uint64_t> OtherThreads() {
  std::vector<uint64_t> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    const uint64_t thread = std::stoull(entry.path().filename());
    if (std::cmp_equal(thread, syscall(SYS_gettid)) || BelongsToSanitizer(entry)) continue;
    threads.push_back(thread);
  }
  return threads;
}

}  // namespace

std::vector<ThreadStack> ReadOtherStacks() {
  backtrace(recorded_frames.data(), 1);  // The first loads the unwinder, which a handler must not.
  struct sigaction action = {};
  action.sa_handler = RecordOwnStack;
  action.sa_flags = SA_RESTART;
  sigaction(kStackSignal, &action, nullptr);

  std::vector<ThreadStack> stacks;
  for (const uint64_t thread : OtherThreads()) {
    recorded_depth = 0;
    asked_thread = thread;
    if (syscall(SYS_tgkill, getpid(), thread, kStackSignal) != 0) continue;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    while (recorded_depth == 0 && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
    asked_thread = 0;
    void** const frames = recorded_frames.data();
    stacks.push_back({thread, std::vector<void*>(frames, frames + recorded_depth)});
  }
  return stacks;
}

// dladdr() would also search the module's symbols, of which V8's has a hundred thousand.
std::optional<CodeAddress> Locate(const void* instruction) {
  struct Search {
    uintptr_t address;
    std::optional<CodeAddress> found = {};
  } search = {reinterpret_cast<uintptr_t>(instruction)};
  const auto visit = [](dl_phdr_info* module, size_t /*size*/, void* context) {
    auto& [address, found] = *static_cast<Search*>(context);
    const uintptr_t offset = address - module->dlpi_addr;
    for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || offset - segment.p_vaddr >= segment.p_memsz) continue;
      found = {module->dlpi_name, offset};
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(visit, &search);
  if (search.found && search.found->module.empty()) {
    search.found->module = std::filesystem::read_symlink("/proc/self/exe");
  }
  return search.found;
}

}  // namespace bridgefuzz
