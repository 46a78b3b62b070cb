#ifndef FUZZERS_SCHEDULING_STACKS_H_
#define FUZZERS_SCHEDULING_STACKS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace bridgefuzz {

// The stack of every thread but the caller's, symbolised if a sanitizer is linked.
std::string CaptureOtherStacks();

// The same for the caller's own.
std::string CaptureOwnStack();

// "-[Cache purge]" and "Sources/Cache.m:42:3" for a return address, as far as a sanitizer can tell.
std::pair<std::string, std::string> DescribeCaller(void* address);

inline constexpr size_t kMaxFrames = 64;

struct ThreadStack {
  uint64_t thread;
  std::vector<void*> frames;  // Return addresses, innermost first. Empty if they could not be had.
};

// What each platform supplies.
std::vector<ThreadStack> ReadOtherStacks();

}  // namespace bridgefuzz

#endif  // FUZZERS_SCHEDULING_STACKS_H_
