#ifndef FUZZERS_CASE_OPERATION_TABLE_H_
#define FUZZERS_CASE_OPERATION_TABLE_H_

// The shape of a row of operations.def, and ways to look rows up.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzzers/case/capabilities.h"
#include "fuzzers/case/choices.h"
#include "fuzzers/case/enum_set.h"
#include "fuzzers/case/vocabulary.h"

namespace bridgefuzz {

enum class Opcode : uint8_t {
#define OPERATION(opcode, ...) opcode,
#include "fuzzers/case/operations.def"
#undef OPERATION
};

// A fuzz target generates the operations of the areas that it picks. The last three have none of
// their own: they stand for `together` groups, `running` and `repeat` blocks.
enum class Area : uint8_t {
  kCore,
  kObjects,
  kDeallocs,
  kBlocks,
  kRuntimes,
  kSurface,
  kProject,
  kApps,
  kThreads,
  kReentry,
  kScale,
};
using AreaSet = EnumSet<Area>;

// Each kind says what Action::arguments holds for it.
enum class ArgumentKind : uint8_t {
  kAbsent,
  kName,      // An index into Case::names.
  kNewName,   // The same, for the name that the operation creates.
  kNumber,    // The number.
  kChoice,    // The index of the word.
  kOptional,  // 0 if left out, or else 1 + the index of the word. It comes last.
  kThread,    // A Thread.
  kNested,    // 0; the rest of the line is Operation::nested. It comes last.
  kRunning,   // 0 if left out. Otherwise the word `running`, and then as kNested.
  kClass,     // An index into Catalog::classes.
  kSelector,  // An index into Catalog::selectors.
  kScript,    // An index into Catalog::scripts.
  kOperands,  // 0; the rest of the line is Action::operands. It comes last.
};

// Hints with which the generator guesses which lines will apply. The model relies on kHeld alone:
// the line is skipped if that variable is empty.
enum class Need : uint8_t { kAlive, kHeld, kOwned };
enum class Effect : uint8_t { kNothing, kHolds, kDrops, kRetains, kReleases, kAnchors, kEnds };

struct ArgumentSpec {
  constexpr bool IsName() const {
    return kind == ArgumentKind::kName || kind == ArgumentKind::kNewName;
  }
  constexpr bool IsWord() const {
    return kind == ArgumentKind::kChoice || kind == ArgumentKind::kOptional;
  }
  constexpr bool IsFromCatalog() const {
    return kind >= ArgumentKind::kClass && kind <= ArgumentKind::kScript;
  }
  constexpr ArgumentSpec Then(Effect next) const {
    ArgumentSpec copy = *this;
    copy.effect = next;
    return copy;
  }

  // For a name that will do only if the line that creates it has this word.
  constexpr ArgumentSpec MadeAs(std::string_view word) const {
    ArgumentSpec copy = *this;
    copy.made_as = word;
    return copy;
  }
  // For a choice whose words are too many to spell out in its usage.
  constexpr ArgumentSpec Called(std::string_view name) const {
    ArgumentSpec copy = *this;
    copy.placeholder = name;
    return copy;
  }

  // For kChoice, kOptional and words of the catalog. An optional word that is left out is empty.
  int32_t ChoiceCount() const;
  std::string_view ChoiceWord(int32_t value) const;

  ArgumentKind kind = ArgumentKind::kAbsent;
  std::string_view text = {};  // A placeholder such as "X", or the words: "plain|extended".
  NameKindSet name_kinds = {};
  Need need = Need::kAlive;
  Effect effect = Effect::kNothing;
  int32_t minimum = 0;
  int32_t maximum = 0;
  std::string_view placeholder = {};
  std::string_view made_as = {};
};

enum class Trait : uint8_t {
  kAddressable,    // May act in another runtime: `main@r`, `worker@w`.
  kNestable,       // May be the nested operation of another.
  kConcurrent,     // May be in a `together` group.
  kReachesScript,  // Not addressable, yet JavaScript runs on its thread.
  kCollects,
  kTurns,  // The event loop runs.
  kTearsDown,
  kLasting,    // It changes how the rest of the case runs, and nothing undoes that.
  kVisits,     // It applies only in another runtime than that of the line which it follows.
  kAssertion,  // An author's own: never generated, and dropped by the mutator.
};

inline constexpr size_t kMaxArguments = 7;

struct OperationSpec {
  // The arguments that it has.
  std::span<const ArgumentSpec> Arguments() const;
  bool CreatesName() const;

  Opcode opcode;
  std::string_view keyword;
  std::string_view help;
  std::array<ArgumentSpec, kMaxArguments> arguments = {};
  Area area = Area::kCore;
  uint32_t weight = 0;                   // How often it is generated, relative to the others.
  ThreadSet threads = ThreadSet::All();  // Never kWorker alone.
  EnumSet<Trait> traits = {};
  // The generator takes its names from an earlier line with this opcode.
  std::optional<Opcode> follows = {};
  CapabilitySet needs = {};  // Whatever its arguments and thread. NeedsOf() adds the rest.
};

// Indexed by Opcode.
std::span<const OperationSpec> AllOperations();
const OperationSpec& SpecOf(Opcode opcode);

// "new X plain|extended"
std::string Usage(const OperationSpec& spec);

// Every operation and option, for a terminal and as Markdown tables.
std::string OperationHelp();
std::string OperationReference();

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_OPERATION_TABLE_H_
