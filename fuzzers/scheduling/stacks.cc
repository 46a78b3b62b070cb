#include "fuzzers/scheduling/stacks.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <span>

namespace bridgefuzz {
namespace {

// One line for each function that is inlined there.
std::vector<std::string> Symbolize(void* address, const char* format = "in %f %L") {
  using Symbolizer = void (*)(void*, const char*, char*, size_t);
  if (const auto symbolize =
          reinterpret_cast<Symbolizer>(dlsym(RTLD_DEFAULT, "__sanitizer_symbolize_pc"))) {
    std::array<char, 8192> text = {};
    symbolize(address, format, text.data(), text.size() - 2);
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

std::vector<std::pair<std::string, std::string>> DescribeCaller(void* address) {
  std::vector<std::pair<std::string, std::string>> frames;
  for (const std::string& line : Symbolize(static_cast<char*>(address) - 1, "%f\n%L")) {
    const size_t end = line.find('\n');
    if (end != std::string::npos) frames.emplace_back(line.substr(0, end), line.substr(end + 1));
  }
  return frames;
}

std::vector<CodeAddress> LocateCallers(std::span<void* const> return_addresses) {
  std::vector<CodeAddress> callers;
  for (void* address : return_addresses) {
    if (auto caller = Locate(static_cast<char*>(address) - 1))
      callers.push_back(*std::move(caller));
  }
  return callers;
}

std::string CaptureOwnStack() {
  std::array<void*, kMaxFrames> own = {};
  return Describe(std::span(own).first(backtrace(own.data(), own.size())).subspan(1));
}

std::string CaptureOtherStacks() {
  std::string stacks;
  for (const auto& [thread, frames] : ReadOtherStacks()) {
    stacks += fmt::format("Thread {}:{}\n", thread, frames.empty() ? " did not answer" : "");
    stacks += Describe(frames);
  }
  return stacks;
}

}  // namespace bridgefuzz
