#include "fuzzers/explorer/sequences.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace bridgefuzz {
namespace {

// With many more, the young space would fill, and a stray collection would blur the model.
constexpr size_t kPackSize = 256;

std::vector<Move> SharedMoves(const Sequence& sequence) {
  std::vector<Move> shared;
  std::ranges::copy_if(sequence.moves(), std::back_inserter(shared), &Move::IsShared);
  return shared;
}

class Packer {
 public:
  explicit Packer(const Subject& subject) : subject_(subject) {}

  void Visit(const Sequence& sequence, const Situation& situation, int depth_left) {
    Add(sequence);
    if (depth_left == 0) return;
    for (const Move move : AllMoves()) {
      const std::optional<Situation> next = situation.After(subject_, move);
      if (next && *next != situation) Visit(sequence.Then(move), *next, depth_left - 1);
    }
  }

  std::vector<Pack> Take() && { return std::move(packs_); }

 private:
  void Add(const Sequence& sequence) {
    const auto [open, is_new] = open_packs_.try_emplace(SharedMoves(sequence));
    if (is_new || packs_[open->second].sequences.size() == kPackSize) {
      open->second = packs_.size();
      packs_.push_back({subject_, {}});
    }
    packs_[open->second].sequences.push_back(sequence);
  }

  const Subject subject_;
  std::vector<Pack> packs_;
  std::map<std::vector<Move>, size_t> open_packs_;
};

// Appends every object's moves up to its next shared one. A visit to a thread costs more than a
// line, so each takes all that it can.
void AppendOwnMoves(std::vector<std::span<const Move>>& rests, Case& packed) {
  const auto goes_on = [](std::span<const Move> rest) {
    return !rest.empty() && !rest[0].IsShared();
  };
  while (std::ranges::any_of(rests, goes_on)) {
    for (const Thread thread : {Thread::kMain, Thread::kBg1}) {
      for (NameId object = 0; object < std::ssize(rests); ++object) {
        for (auto& rest = rests[object]; goes_on(rest) && rest[0].thread == thread;) {
          packed.operations.push_back(rest[0].On(object));
          rest = rest.subspan(1);
        }
      }
    }
  }
}

bool OutlastsSettling(const Subject& subject, const Sequence& sequence) {
  Situation situation = Situation::Initial(subject);
  for (const Move move : sequence.moves()) situation = situation.After(subject, move).value();
  return situation.owners > 0 || situation.variable == Situation::Variable::kUsable;
}

}  // namespace

uint64_t CountSequences(const Subject& subject, int depth) {
  std::map<Situation, uint64_t> ways = {{Situation::Initial(subject), 1}};
  uint64_t total = 1;
  for (int length = 1; length <= depth; ++length) {
    for (const auto& [situation, count] : std::exchange(ways, {})) {
      for (const Move move : AllMoves()) {
        const std::optional<Situation> next = situation.After(subject, move);
        if (!next) continue;
        ways[*next] += count;
        total += count;
      }
    }
  }
  return total;
}

std::vector<Pack> PackSequences(const Subject& subject, int depth) {
  Packer packer(subject);
  packer.Visit({}, Situation::Initial(subject), depth);
  return std::move(packer).Take();
}

Case CaseOf(const Pack& pack) {
  Case packed;
  std::vector<std::span<const Move>> rests;
  for (const Sequence& sequence : pack.sequences) {
    packed.operations.push_back(pack.subject.Creation(static_cast<NameId>(rests.size())));
    rests.push_back(sequence.moves());
  }
  for (AppendOwnMoves(rests, packed); !rests[0].empty(); AppendOwnMoves(rests, packed)) {
    packed.operations.push_back(rests[0][0].On(0));
    for (std::span<const Move>& rest : rests) rest = rest.subspan(1);
  }
  packed.operations.push_back({Action{Opcode::kSettle}});
  for (NameId object = 0; object < std::ssize(rests); ++object) {
    if (!OutlastsSettling(pack.subject, pack.sequences[object])) continue;
    packed.operations.push_back(Move{Opcode::kWrap}.On(object));
  }
  packed.names.resize(rests.size());
  RenameCanonically(packed);
  return packed;
}

}  // namespace bridgefuzz
