#ifndef FUZZERS_SCHEDULING_STACKS_H_
#define FUZZERS_SCHEDULING_STACKS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fuzzers/case/outcome.h"

namespace bridgefuzz {

// The stack of every thread but the caller's, symbolised if a sanitizer is linked.
std::string CaptureOtherStacks();

// The same for the caller's own.
std::string CaptureOwnStack();

// "-[Cache purge]" and "/app/Cache.m:42:3" for a return address, and then the same for each
// function into which that one is inlined. Empty without a sanitizer.
std::vector<std::pair<std::string, std::string>> DescribeCaller(void* address);

// The calls that these return addresses come after. Those in no file, as a JIT's are, are left out.
std::vector<CodeAddress> LocateCallers(std::span<void* const> return_addresses);

inline constexpr size_t kMaxFrames = 64;

struct ThreadStack {
  uint64_t thread;
  std::vector<void*> frames;  // Return addresses, innermost first. Empty if they could not be had.
};

// What each platform supplies.
std::vector<ThreadStack> ReadOtherStacks();
std::optional<CodeAddress> Locate(const void* instruction);

}  // namespace bridgefuzz

#endif  // FUZZERS_SCHEDULING_STACKS_H_
