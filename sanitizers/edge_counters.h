#ifndef SANITIZERS_EDGE_COUNTERS_H_
#define SANITIZERS_EDGE_COUNTERS_H_

#include <cstdint>
#include <span>

namespace sanitizers {

// An entry of the table that -fsanitize-coverage=pc-table writes.
struct EdgePlace {
  const void* instruction;
  uintptr_t flags;
};

// Of one executable or library: a counter for each edge of its control flow, and where each is.
struct Edges {
  std::span<uint8_t> counters = {};
  std::span<const EdgePlace> places = {};
};

// The linker marks the ends of their sections. Code without counters has none, or empty ones.
#ifdef __APPLE__
extern uint8_t edge_counters_begin[] __asm("section$start$__DATA$__sancov_cntrs");
extern uint8_t edge_counters_end[] __asm("section$end$__DATA$__sancov_cntrs");
extern const EdgePlace kEdgePlacesBegin[] __asm("section$start$__DATA$__sancov_pcs");
extern const EdgePlace kEdgePlacesEnd[] __asm("section$end$__DATA$__sancov_pcs");
#else
extern uint8_t edge_counters_begin[] __asm("__start___sancov_cntrs")
    __attribute__((weak, visibility("hidden")));
extern uint8_t edge_counters_end[] __asm("__stop___sancov_cntrs")
    __attribute__((weak, visibility("hidden")));
extern const EdgePlace kEdgePlacesBegin[] __asm("__start___sancov_pcs")
    __attribute__((weak, visibility("hidden")));
extern const EdgePlace kEdgePlacesEnd[] __asm("__stop___sancov_pcs")
    __attribute__((weak, visibility("hidden")));
#endif

// Those of the executable or library that calls it.
__attribute__((visibility("hidden"))) inline Edges OwnEdges() {
  return {{edge_counters_begin, edge_counters_end}, {kEdgePlacesBegin, kEdgePlacesEnd}};
}

}  // namespace sanitizers

#endif  // SANITIZERS_EDGE_COUNTERS_H_
