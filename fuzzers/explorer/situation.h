#ifndef FUZZERS_EXPLORER_SITUATION_H_
#define FUZZERS_EXPLORER_SITUATION_H_

// The contract for one object in one runtime, small enough to enumerate. It decides which sequences
// are run; the model judges them. A line that the model then skips shows that the two disagree.

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/contract.h"

namespace bridgefuzz {

struct Move {
  auto operator<=>(const Move&) const = default;

  // Whether it acts on every object at once.
  bool IsShared() const { return opcode == Opcode::kGc || opcode == Opcode::kTurn; }
  Operation On(NameId object) const;

  Opcode opcode = Opcode::kTurn;
  Thread thread = Thread::kMain;
};

std::span<const Move> AllMoves();

// How the object comes to be: `THREAD new X plain|extended`.
struct Subject {
  Operation Creation(NameId object) const;

  Promises promises = {};
  bool extended = false;
  Thread thread = Thread::kMain;
};

std::array<Subject, 4> SubjectsOf(const Promises& promises);

struct Situation {
  enum class Hold : uint8_t { kNone, kWrapped, kQueued };
  enum class Variable : uint8_t { kEmpty, kUsable, kReleased };
  struct Facts {
    auto operator<=>(const Facts&) const = default;

    bool has_value = false;
    bool in_weak_map = false;
  };

  static Situation Initial(const Subject& subject);
  auto operator<=>(const Situation&) const = default;

  bool alive() const { return owners > 0 || hold != Hold::kNone; }

  // Nothing if the move does not apply. It is a no-op, or a repeat, if nothing changes.
  std::optional<Situation> After(const Subject& subject, Move move) const;

  int owners = 0;
  Hold hold = Hold::kWrapped;
  bool home_bound = false;
  Variable variable = Variable::kUsable;
  Facts facts = {};             // That a usable wrapper shows.
  Facts released_facts = {};    // Given to the released wrapper in the variable.
  bool demoted = false;         // In rooted mode: weak until it next crosses the bridge.
  bool just_collected = false;  // A collection has met it unheld, and nothing has happened since.
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXPLORER_SITUATION_H_
