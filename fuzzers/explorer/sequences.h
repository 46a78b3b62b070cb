#ifndef FUZZERS_EXPLORER_SEQUENCES_H_
#define FUZZERS_EXPLORER_SEQUENCES_H_

// Every sequence of moves up to a depth, and cases that run many of them at once.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "fuzzers/explorer/situation.h"

namespace bridgefuzz {

inline constexpr int kMaxDepth = 8;

// There are millions, so it allocates nothing.
class Sequence {
 public:
  std::span<const Move> moves() const { return std::span(moves_).first(size_); }
  Sequence Then(Move move) const {
    Sequence longer = *this;
    longer.moves_.at(longer.size_++) = move;
    return longer;
  }

 private:
  std::array<Move, kMaxDepth> moves_ = {};
  uint8_t size_ = 0;
};

// Sequences with the same collections and turns, in the same order.
struct Pack {
  Subject subject;
  std::vector<Sequence> sequences;
};

// Those of applicable moves, the empty one included, before any pruning.
uint64_t CountSequences(const Subject& subject, int depth);

// Those in which every move changes the situation.
std::vector<Pack> PackSequences(const Subject& subject, int depth);

// Each sequence has an object of its own, which meets the shared moves just where the sequence
// has them. The case ends with a `settle`, and a `wrap` of each object that is left.
Case CaseOf(const Pack& pack);

}  // namespace bridgefuzz

#endif  // FUZZERS_EXPLORER_SEQUENCES_H_
