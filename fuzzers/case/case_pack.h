#ifndef FUZZERS_CASE_CASE_PACK_H_
#define FUZZERS_CASE_CASE_PACK_H_

// Collections are most of the cost of a case, and cases with objects of their own can share them.
// A *pack* is one case that is made of several, its *members*. Collections and turns, which concern
// every object, are its *barriers*. From its first line to its last, a member meets just its own
// barriers, in its own order. All share the closing, and the settings that any of them changes.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

// For each member, the indexes of its lines in the pack.
using PackLayout = std::vector<std::vector<uint32_t>>;

struct PackedCase {
  Case whole;
  PackLayout layout;
};

// Members have the same options, no assertions and no further runtimes. Their background threads
// may get other numbers.
class CasePack {
 public:
  static constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

  // Once its barriers cost `budget`, a member that would add more is mutated instead: it keeps as
  // many of its first barriers as it can, and gets the pack's in place of the others.
  explicit CasePack(size_t budget = kUnlimited) : budget_(budget) {}

  // The barriers among its first `planned_lines` stay, until the pack has spent twice its budget.
  void Add(Case member, size_t planned_lines = 0);
  PackedCase Finish() &&;

 private:
  using Lines = std::vector<Operation>;

  struct Member {
    std::vector<Lines> barriers;
    size_t planned_barriers = 0;
    size_t first_barrier = 0;  // The index of the pack's that serves as the first of them.
    std::vector<Lines> segments = {{}};  // What comes before each of its barriers, and after all.
  };

  size_t Place(const Member& member, size_t first_try);
  void WriteGap(size_t gap, PackedCase& packed) const;

  const size_t budget_;
  Case whole_;  // Without its operations.
  std::vector<Lines> barriers_;
  size_t cost_ = 0;
  std::vector<Member> members_;
};

bool IsBarrier(const Operation& line);

// The lines of one member, as a case.
Case MemberOf(const Case& whole, std::span<const uint32_t> lines);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CASE_PACK_H_
