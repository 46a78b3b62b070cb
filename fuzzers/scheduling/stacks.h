#ifndef FUZZERS_SCHEDULING_STACKS_H_
#define FUZZERS_SCHEDULING_STACKS_H_

#include <cstdint>
#include <string>
#include <vector>

namespace bridgefuzz {

// The stack of every thread but the caller's, symbolised if a sanitizer is linked.
std::string CaptureOtherStacks();

// The same for the caller's own.
std::string CaptureOwnStack();

// "-[Cache purge] Sources/Cache.m:42:3" for a return address, as far as a sanitizer can tell.
std::string DescribeCaller(void* address);

// What each platform supplies for it.
std::vector<uint64_t> OtherThreads();
bool SignalThread(uint64_t thread, int signal);

}  // namespace bridgefuzz

#endif  // FUZZERS_SCHEDULING_STACKS_H_
