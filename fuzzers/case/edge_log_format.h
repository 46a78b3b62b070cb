#ifndef FUZZERS_CASE_EDGE_LOG_FORMAT_H_
#define FUZZERS_CASE_EDGE_LOG_FORMAT_H_

// How a process that runs cases tells the supervisor which edges of the code under test the last
// case took. It uses two files, as a message could not be sent once a sanitizer is ending it.
//
//   The log     has an EdgeMark for each edge.
//   The table   is the log's path and kEdgeTableSuffix. For each module it has the lines
//               "COUNT PATH" and "OFFSET...", which give its edges in the order of the log.

#include <cstdint>

namespace bridgefuzz {

// The path of the log. Without it, none is kept.
inline constexpr char kEdgeLogVariable[] = "BRIDGEFUZZ_EDGE_LOG";
inline constexpr char kEdgeTableSuffix[] = ".table";

struct EdgeMark {
  uint16_t last_line;  // The last that took the edge, counted from 1 as they ran. 0 if none did.
  bool off_main;       // A line of another thread took it, or a group did.
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_EDGE_LOG_FORMAT_H_
