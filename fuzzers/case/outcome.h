#ifndef FUZZERS_CASE_OUTCOME_H_
#define FUZZERS_CASE_OUTCOME_H_

// What came of running a case. Plain data, so that reports need not link the executor.

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/check.h"
#include "fuzzers/case/vocabulary.h"

namespace bridgefuzz {

// An instruction of a program or a library, wherever that was loaded.
struct CodeAddress {
  auto operator<=>(const CodeAddress&) const = default;

  std::string module;  // The path of the file.
  uint64_t offset = 0;
};

// A line of source, in a function.
struct CodeLine {
  bool operator==(const CodeLine&) const = default;

  std::string function;
  std::string file;  // Empty, and `line` is 0, if the code has no debug information.
  int line = 0;
};

struct Failure {
  // The kind of call of which `object` got too many, or one at a wrong time.
  enum class Excess : uint8_t { kNone, kRetain, kRelease };

  CheckName check;
  std::string title;  // "a was released on bg1, but first reached JS on main"
  // The broken rule and the kind of event that led to it: "home-bound object released off its
  // thread / collection". It has no name, number, thread, mode or engine, so it tells bugs apart
  // and survives shrinking.
  std::string signature;
  std::string expected;  // "queued for main". May be empty.
  // An index into Case::operations. Empty if the failure came while the executor closed the case.
  std::optional<size_t> operation = {};
  // The signature that an earlier release gave it, if that was another. Stored IDs were made of it.
  std::string former_signature = {};
  std::string object = {};  // The name of the one that it is about, if any.
  Excess excess = Excess::kNone;
};

struct SkippedLine {
  size_t operation = 0;    // An index into Case::operations.
  std::string reason;      // "a is dead"
  bool conflicts = false;  // It applies, but not beside the other lines of its group.
  bool ran_too = false;    // In another round.
};

// A call that a native fixture received.
struct LedgerEntry {
  enum class Kind : uint8_t { kMade, kRetained, kReleased, kDeallocated };
  static constexpr auto kKindNames =
      std::to_array<std::string_view>({"made", "retained", "released", "deallocated"});

  Kind kind = Kind::kMade;
  std::string object;
  Thread thread = Thread::kMain;
  std::string js_stack = {};  // Of the innermost operation that JavaScript was running, if any.
  // The native callers, innermost first. A worker gives addresses, and the supervisor turns those
  // in the bridge or the project into lines.
  std::vector<CodeAddress> callers = {};
  std::vector<CodeLine> native_stack = {};
};

// An object after a step.
struct ObjectStatus {
  // As the model has it. A young collection may or may not find a wrapper, hence kUnknown. In a
  // step that fails, the model's belief may be the very thing that is wrong, hence kUntold.
  enum class Wrapper : uint8_t { kNone, kHeld, kUnheld, kQueued, kReleased, kUnknown, kUntold };
  static constexpr auto kWrapperNames = std::to_array<std::string_view>(
      {"no wrapper", "wrapped", "wrapped, not held", "release queued", "wrapper released",
       "maybe collected", ""});

  std::string name;
  bool alive = false;
  int count = 0;
  Wrapper wrapper = Wrapper::kNone;
};

// One row of a timeline: a line of the case, or a step with which the executor closed it.
struct Step {
  std::optional<size_t> operation = {};  // An index into Case::operations. Empty when closing.
  Thread thread = Thread::kMain;
  std::string text;  // "main  new a extended"
  bool skipped = false;
  bool failed = false;
  std::string note = {};  // "a: count 1, wrapped", or the reason for a skip.
  // The objects whose status this step changed. The others are as an earlier step left them.
  std::vector<ObjectStatus> objects = {};
  std::vector<LedgerEntry> ledger = {};
  // How far a compound line, such as `exercise`, had come when it failed: "in its step `...`".
  std::string progress = {};
};

// What one thread of a group did before another took over.
struct TimeSlice {
  struct Passage {
    std::string point;
    bool could_yield = false;  // Another thread was able to run.
  };
  enum class End : uint8_t { kPreempted, kBlocked, kFinished };

  Thread thread = Thread::kMain;
  std::vector<Passage> passages = {};  // If it was preempted, that was at the last.
  End end = End::kFinished;
};
using Interleaving = std::vector<TimeSlice>;

struct Outcome {
  std::optional<Failure> failure = {};
  std::vector<SkippedLine> skipped = {};  // A line that repeats is here once at most.
  size_t lines = 0;                       // That were reached and not skipped, in every round.
  std::vector<uint32_t> runs = {};        // The same for each opcode, with the nested actions.
  std::vector<Interleaving> interleavings = {};  // One for each group that was reached.
  size_t forced_collections = 0;
  bool disturbed = false;          // Every attempt met a collection that the case did not ask for.
  std::string reported_mode = {};  // What the runtime says of itself: "rooted/all".
  // The case ended early and without a finding, since a project's method raised an exception.
  std::optional<size_t> abandoned_at = {};
  // False if a failure left the bridge holding freed objects, or the case left a project's code
  // stuck. The process must then run no other case, and should leave by _exit().
  bool reusable = true;
  std::vector<Step> timeline = {};  // Empty unless tracing was asked for.
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_OUTCOME_H_
