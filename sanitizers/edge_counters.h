#ifndef SANITIZERS_EDGE_COUNTERS_H_
#define SANITIZERS_EDGE_COUNTERS_H_

#include <cstdint>
#include <span>

// The linker marks the ends of the section in which the compiler puts a counter for each edge of
// the control flow. Code without such counters has no section, or an empty one.
#ifdef __APPLE__
extern uint8_t edge_counters_begin[] __asm("section$start$__DATA$__sancov_cntrs");
extern uint8_t edge_counters_end[] __asm("section$end$__DATA$__sancov_cntrs");
#else
extern uint8_t edge_counters_begin[] __asm("__start___sancov_cntrs")
    __attribute__((weak, visibility("hidden")));
extern uint8_t edge_counters_end[] __asm("__stop___sancov_cntrs")
    __attribute__((weak, visibility("hidden")));
#endif

namespace sanitizers {

// Those of the executable or library that calls it.
__attribute__((visibility("hidden"))) inline std::span<uint8_t> OwnEdgeCounters() {
  return {edge_counters_begin, edge_counters_end};
}

}  // namespace sanitizers

#endif  // SANITIZERS_EDGE_COUNTERS_H_
