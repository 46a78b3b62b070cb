#ifndef FUZZERS_TARGETS_EDGE_WATCH_H_
#define FUZZERS_TARGETS_EDGE_WATCH_H_

#include <cstdint>
#include <span>
#include <vector>

#include "fuzzers/targets/protocol.h"

namespace bridgefuzz {

// Adds `first` plus the index of each counter that is set.
void ListSet(std::span<const uint8_t> counters, size_t first, std::vector<uint32_t>& indexes);

// Tells which line of a case reached an edge, for the edges that this process has seldom reached.
// Edges are numbered through all the spans of counters, which libFuzzer clears before each case.
class EdgeWatch {
 public:
  explicit EdgeWatch(std::vector<std::span<const uint8_t>> counters);

  void EndLine(const Origin& line);
  // Fills in `edges` and `rare_edges`.
  void EndCase(protocol::CaseEnded& ended);

 private:
  const std::vector<std::span<const uint8_t>> counters_;
  std::vector<uint8_t> cases_;    // How many have reached each edge, up to a few.
  std::vector<uint8_t> watched_;  // All bits are set while the edge is rare, and has no line yet.
  std::vector<protocol::CounterOrigin> found_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_TARGETS_EDGE_WATCH_H_
