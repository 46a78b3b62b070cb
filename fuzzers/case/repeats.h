#ifndef FUZZERS_CASE_REPEATS_H_
#define FUZZERS_CASE_REPEATS_H_

// `repeat N` ... `end` runs its lines N times. A name that those lines create stands for N copies,
// one from each round. Round i of any block means copy i of such a name, counting round and round.
// Outside the blocks, a line or a group that has such a name runs once for each copy.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

inline constexpr int32_t kMaxRounds = 10'000;

// The `repeat` block that starts at `first`, or else the group, or else that one line.
std::span<const Operation> BlockAt(const Case& owner, size_t first);

// Gives each block an entry of its own in Case::rounds, dissolves those that make no difference,
// and keeps each group within one block.
void TidyRepeats(Case& edited);

// How often each line runs.
std::vector<int32_t> CountRuns(const Case& input);
size_t ExpandedSize(const Case& input);

// A case without blocks. Each name keeps its index, for its first copy; copy 2 of `a` is `a.2`.
struct Expansion {
  Case flat;
  std::vector<uint32_t> sources;  // For each operation, the index of the one that it came from.
};
Expansion Expand(const Case& input);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_REPEATS_H_
