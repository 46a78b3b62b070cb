#include "fuzzers/scheduling/stacks.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <span>
#include <thread>

namespace bridgefuzz {
namespace {

// libdispatch's threads block most signals, but never the synchronous ones.
constexpr int kSignal = SIGSYS;
constexpr int kNoAnswer = -1;

std::array<void*, 64> frames;
std::atomic<int> depth;

void RecordOwnStack(int /*signal*/) { depth = backtrace(frames.data(), frames.size()); }

// One line for each function that is inlined there.
std::vector<std::string> Symbolize(void* address) {
  using Symbolizer = void (*)(void*, const char*, char*, size_t);
  if (const auto symbolize =
          reinterpret_cast<Symbolizer>(dlsym(RTLD_DEFAULT, "__sanitizer_symbolize_pc"))) {
    std::array<char, 8192> text = {};
    symbolize(address, "in %f %L", text.data(), text.size() - 2);
    std::vector<std::string> lines;
    for (const char* next = text.data(); *next != 0; next += lines.back().size() + 1) {
      lines.emplace_back(next);
    }
    return lines;
  }
  Dl_info info = {};
  if (dladdr(address, &info) == 0) return {""};
  const char* symbol = info.dli_sname != nullptr ? info.dli_sname : "?";
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return {fmt::format("in {} ({})", demangled ? demangled.get() : symbol, info.dli_fname)};
}

std::string Describe(std::span<void* const> stack) {
  std::string text;
  for (size_t i = 0; i < stack.size(); ++i) {
    // A return address may already belong to the next line.
    for (const std::string& line : Symbolize(static_cast<char*>(stack[i]) - 1)) {
      text += fmt::format("    #{} {} {}\n", i, stack[i], line);
    }
  }
  return text;
}

}  // namespace

std::string DescribeCaller(void* address) {
  const std::string line = Symbolize(static_cast<char*>(address) - 1).front();
  return line.substr(line.find(' ') + 1);
}

std::string CaptureOwnStack() {
  std::array<void*, 64> own = {};
  return Describe(std::span(own).first(backtrace(own.data(), own.size())).subspan(1));
}

std::string CaptureOtherStacks() {
  RecordOwnStack(0);  // The first backtrace() loads the unwinder, which a handler must not do.
  struct sigaction action = {};
  action.sa_handler = RecordOwnStack;
  action.sa_flags = SA_RESTART;
  sigaction(kSignal, &action, nullptr);

  std::string stacks;
  for (const uint64_t thread : OtherThreads()) {
    depth = kNoAnswer;
    if (!SignalThread(thread, kSignal)) continue;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    while (depth == kNoAnswer && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
    const int count = depth;
    stacks += fmt::format("Thread {}:{}\n", thread, count == kNoAnswer ? " did not answer" : "");
    stacks += Describe(std::span(frames).first(std::max(count, 0)));
  }
  return stacks;
}

}  // namespace bridgefuzz
