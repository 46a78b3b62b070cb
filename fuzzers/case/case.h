#ifndef FUZZERS_CASE_CASE_H_
#define FUZZERS_CASE_CASE_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/mode.h"
#include "fuzzers/case/operands.h"
#include "fuzzers/case/operation_table.h"
#include "fuzzers/case/schedule_points.h"
#include "fuzzers/case/vocabulary.h"

namespace bridgefuzz {

inline constexpr int kFormatVersion = 1;
inline constexpr size_t kMaxCaseBytes = size_t{1} << 20;
inline constexpr size_t kMaxOperations = 20'000;
// With its `repeat` blocks written out.
inline constexpr size_t kMaxExpandedOperations = 60'000;
inline constexpr size_t kMaxNames = 4'096;
inline constexpr size_t kMaxSlices = 64;
inline constexpr int32_t kMaxPoints = 1'000'000;

// An index into Case::names.
using NameId = int32_t;

// It is made of ASCII letters, digits, `_` and `-`.
struct Name {
  bool operator==(const Name&) const = default;

  std::string text;
  NameKind kind = NameKind::kObject;
};

// What a line does, apart from where.
struct Action {
  const OperationSpec& spec() const { return SpecOf(opcode); }
  // A choice or a thread as its enumeration: `As<GcKind>(0)`.
  template <typename Enum>
  Enum As(size_t position) const {
    return static_cast<Enum>(arguments[position]);
  }
  std::span<const Operand> Operands() const {
    return {operands.begin(), std::ranges::find(operands, Form::kAbsent, &Operand::form)};
  }
  // 0 unless the action ends in `running`. As a line runs, this is the key of its hook.
  int32_t Running() const;
  void SetRunning(int32_t value);
  // Whether its line has a nested action.
  bool Nests() const { return opcode == Opcode::kOnDealloc || Running() != 0; }
  bool operator==(const Action&) const = default;

  Opcode opcode = Opcode::kTurn;
  // One for each argument of the row, fixed words included. ArgumentKind gives their meaning.
  std::array<int32_t, kMaxArguments> arguments = {};
  std::array<Operand, kMaxOperands> operands = {};
};

// Of `create X extended`, whose words are those of ObjectClass without the first.
inline ObjectClass ClassCreatedBy(const Action& creation) {
  return static_cast<ObjectClass>(creation.arguments[1] + 1);
}

// The words of a `construct` or a `substitute`.
struct Construction {
  static Construction Of(const Action& action) {
    const bool substitutes = action.opcode == Opcode::kSubstitute;
    const size_t author = substitutes ? 2 : 3;
    return {action.As<ConstructionWay>(1),
            substitutes ? InitBehavior::kSubstituting : action.As<InitBehavior>(2),
            action.As<Author>(author), action.As<ObjectClass>(author + 1),
            action.As<Ancestors>(author + 2)};
  }
  bool IsOverridden() const { return kind != ObjectClass::kPlain && author != Author::kNative; }
  // The receiver of its `init` is not the object that results.
  bool Replaces() const {
    return initializer == InitBehavior::kSwapping || initializer == InitBehavior::kSubstituting;
  }

  ConstructionWay way;
  InitBehavior initializer;
  Author author;
  ObjectClass kind;
  Ancestors ancestors;
};

// `THREAD[:POINTS[/eEDITION]]`: the thread runs until it has reached so many schedule points. It
// stops sooner if its line ends, or must wait for a lock.
struct Slice {
  bool operator==(const Slice& other) const {
    return thread == other.thread && points == other.points &&
           (points == 0 || edition == other.edition);
  }

  Thread thread = Thread::kMain;
  int32_t points = 0;                // 0 for no limit.
  int32_t edition = kNewestEdition;  // Points of later editions are not counted.
};
using Schedule = std::vector<Slice>;

// One line: `THREAD[@RUNTIME] ACTION [NESTED ACTION]`.
struct Operation : Action {
  // Ignores `line`.
  bool operator==(const Operation& other) const {
    return Action::operator==(other) && thread == other.thread && runtime == other.runtime &&
           nested == other.nested && group == other.group && repeat == other.repeat;
  }

  Thread thread = Thread::kMain;
  // Without it, the case's first runtime. It names a worker exactly if `thread` is kWorker.
  std::optional<NameId> runtime = {};
  std::optional<Action> nested = {};
  // An index into Case::schedules. Neighbours with the same one are a `together` group.
  std::optional<size_t> group = {};
  // An index into Case::rounds. Neighbours with the same one are a `repeat` block.
  std::optional<size_t> repeat = {};
  int line = 0;  // In the text it was parsed from, or 0.
};

// Where in a case something happened.
struct Origin {
  std::optional<NameId> subject = {};  // The name that it was about, if any.
  uint32_t last_line = UINT32_MAX;     // The index of the last operation that had begun.
};

struct Case {
  bool RunsIn(Mode mode) const;
  bool operator==(const Case&) const = default;

  std::string bridge = {};       // "node-gtk@4.1.1". Empty means any.
  std::vector<Mode> modes = {};  // Empty means every mode.
  std::string engine = {};       // Empty means any, as for `sanitizer`.
  std::string sanitizer = {};
  bool strict = false;  // From a `strict` line: a skipped line fails the case.
  OptionSet options = {};
  std::vector<Name> names = {};  // In order of first mention.
  std::vector<Operation> operations = {};
  std::vector<Schedule> schedules = {};  // One for each group, in order.
  std::vector<int32_t> rounds = {};      // One for each `repeat` block, in order.
};

// Calls `visit(id, creates)` for each name on the line, left to right. `id` is a reference, which
// is writable if `operation` is.
template <typename OperationType, typename Visitor>
void ForEachName(OperationType& operation, Visitor visit) {
  const auto visit_action = [&visit](auto& action) {
    const auto& specs = action.spec().arguments;
    for (size_t i = 0; i < specs.size(); ++i) {
      if (specs[i].IsName()) visit(action.arguments[i], specs[i].kind == ArgumentKind::kNewName);
    }
    for (auto& operand : action.operands) {
      if (operand.is_named) visit(operand.value, false);
    }
  };
  if (operation.runtime) visit(*operation.runtime, false);
  visit_action(operation);
  if (operation.nested) visit_action(*operation.nested);
}

// Makes an edited case one that strict parsing accepts: removes the lines that mention a name
// which nothing creates, renumbers the names that are still mentioned, and tidies the groups
// and the `repeat` blocks.
void RemoveOrphans(Case& edited);

// Whether a `bridge` line can hold it: ASCII letters, digits and `._-`, with at most one `@`.
bool IsBridgeName(std::string_view word);

// Renames objects to a, b, c and other kinds likewise, in the order of Case::names.
void RenameCanonically(Case& edited);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CASE_H_
