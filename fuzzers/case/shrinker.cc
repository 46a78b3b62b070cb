#include "fuzzers/case/shrinker.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <set>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "fuzzers/case/groups.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/case/repeats.h"

namespace bridgefuzz {
namespace {

using Clock = std::chrono::steady_clock;

// The plainest value of an argument that has one.
std::optional<int32_t> PlainValue(const ArgumentSpec& spec) {
  if (spec.IsName() || spec.IsFromCatalog()) return std::nullopt;
  return spec.kind == ArgumentKind::kNumber ? std::clamp(1, spec.minimum, spec.maximum) : 0;
}

// Moves every line on one thread to another that it may run on.
void MoveThread(Case& edited, Thread from, Thread to) {
  for (Schedule& schedule : edited.schedules) {
    for (Slice& slice : schedule) slice.thread = slice.thread == from ? to : slice.thread;
  }
  for (Operation& operation : edited.operations) {
    if (operation.thread == from && operation.spec().threads.Has(to)) operation.thread = to;
    for (size_t i = 0; i < kMaxArguments; ++i) {
      if (operation.spec().arguments[i].kind == ArgumentKind::kThread &&
          operation.As<Thread>(i) == from) {
        operation.arguments[i] = static_cast<int32_t>(to);
      }
    }
  }
}

void KeepLinesAbout(Case& whole, NameId subject) {
  const NameSet related = WithRelated(whole, {subject});
  std::erase_if(whole.operations, [&](const Operation& line) {
    bool unrelated = false;
    ForEachName(line, [&](NameId id, bool) {
      const NameKind kind = whole.names[id].kind;
      unrelated |= !related.contains(id) && kind != NameKind::kRuntime && kind != NameKind::kWorker;
    });
    return unrelated;
  });
}

// Every edit makes the case smaller or plainer, so the passes come to an end. They go from coarse
// to fine, since an attempt may cost a process.
class Shrinker {
 public:
  Shrinker(Case failing, const std::function<bool(const Case&)>& still_fails,
           Clock::time_point deadline, ShrinkHints hints = {})
      : best_(std::move(failing)),
        still_fails_(still_fails),
        deadline_(deadline),
        hints_(std::move(hints)) {
    Remember(best_);
  }

  ShrinkResult Run() && {
    KeepAnExcerpt();
    LowerRounds();
    size_t successes_before = 0;
    do {
      successes_before = successes_;
      RemoveLongRuns();
      RemoveNames();
      RemoveRuns(1);
      RemoveGroups();
      LowerRounds();
      // The fine passes cost an attempt or more a line, so they wait until the coarse ones rest.
      if (successes_ != successes_before) continue;
      RemovePairs();
      MergeNames();
      RemoveOptions();
      RemoveSwitches();
      MergeThreads();
      SimplifyLines();
      LowerNumbers();
    } while (successes_ != successes_before && !expired_);
    Try(RenameCanonically);
    return {std::move(best_), attempts_, !expired_};
  }

  ShrinkResult Trim() && {
    LowerRounds();
    RemoveLongRuns();
    RemoveRuns(1);
    return {std::move(best_), attempts_, !expired_};
  }

 private:
  // False if the case has been seen before.
  bool Remember(const Case& candidate) {
    return seen_.insert(std::hash<std::string>()(PrintCase(candidate))).second;
  }

  // Keeps the edit if the case still fails with it.
  template <typename Edit>
  bool Try(Edit edit) {
    expired_ = expired_ || Clock::now() >= deadline_;
    if (expired_) return false;
    Case candidate = best_;
    edit(candidate);
    RemoveOrphans(candidate);
    if (!Remember(candidate) || ExpandedSize(candidate) > kMaxExpandedOperations) return false;
    expired_ = hints_.has_time_for && !hints_.has_time_for(candidate);
    if (expired_) return false;
    ++attempts_;
    if (!still_fails_(candidate)) return false;
    best_ = std::move(candidate);
    ++successes_;
    return true;
  }

  ptrdiff_t LineCount() const { return std::ssize(best_.operations); }
  NameId NameCount() const { return static_cast<NameId>(best_.names.size()); }

  // An attempt costs as much as its lines, and removing runs of lines from around a scattered cause
  // takes many attempts that have most of them. So a long case is first asked for what to keep.
  void KeepAnExcerpt() {
    constexpr ptrdiff_t kLongCase = 64;
    Case ran = best_;
    NameSet named = hints_.named;
    if (hints_.failing_line) {
      const size_t line = *hints_.failing_line;
      ran.operations.resize(line + GroupAt(ran, line).size());
      ForEachName(ran.operations[line], [&](NameId id, bool) { named.insert(id); });
    }
    if (LineCount() > kLongCase && (TryAround(ran, std::move(named)) || TryParts(ran))) {
      while (LineCount() > kLongCase / 4 && TryParts(Case(best_))) {
      }
    } else {
      Try([&](Case& edited) { edited = ran; });
    }
  }

  // One that is nearly the whole would cost much, and gain little.
  bool TryExcerpt(const Case& whole, const Case& excerpt) {
    return excerpt.operations.size() * 3 <= whole.operations.size() * 2 &&
           Try([&](Case& edited) { edited = excerpt; });
  }

  bool TryAround(const Case& whole, NameSet names) {
    constexpr int kWidenings = 2;
    for (int i = 0; i <= kWidenings; ++i, names = WithRelated(whole, names)) {
      const Case excerpt = LinesAmong(whole, names);
      if (TryExcerpt(whole, WithoutRepeats(excerpt)) || TryExcerpt(whole, excerpt)) return true;
    }
    return false;
  }

  // Tries each quarter of the names: alone, which is cheapest, then with those related, and then
  // with each other quarter, which finds any two names however tangled the case is.
  bool TryParts(const Case& whole) {
    constexpr size_t kParts = 4;
    if (TryExcerpt(whole, WithoutRepeats(whole))) return true;
    std::array<NameSet, kParts> parts;
    for (size_t name = 0; name < whole.names.size(); ++name) {
      parts[name * kParts / whole.names.size()].insert(static_cast<NameId>(name));
    }
    std::vector<NameSet> choices(parts.begin(), parts.end());
    for (const NameSet& part : parts) choices.push_back(WithRelated(whole, part));
    for (size_t i = 0; i < kParts; ++i) {
      for (size_t other = i + 1; other < kParts; ++other) {
        choices.emplace_back(parts[i]).insert(parts[other].begin(), parts[other].end());
      }
    }
    return std::ranges::any_of(
        choices, [&](const NameSet& names) { return TryExcerpt(whole, LinesAmong(whole, names)); });
  }

  void RemoveLongRuns() {
    constexpr ptrdiff_t kShortestRun = 4;
    for (ptrdiff_t length = LineCount() / 2; length >= kShortestRun;
         length = std::min(length, LineCount()) / 2) {
      RemoveRuns(length);
    }
  }

  // Backwards, because later lines depend on earlier ones.
  void RemoveRuns(ptrdiff_t length) {
    for (ptrdiff_t end = LineCount(); end > 0; end = std::min(end - length, LineCount())) {
      Try([&](Case& edited) {
        const auto lines = edited.operations.begin();
        edited.operations.erase(lines + std::max<ptrdiff_t>(0, end - length), lines + end);
      });
    }
  }

  void RemoveNames() {
    for (NameId name = NameCount() - 1; name >= 0; name = std::min(name, NameCount()) - 1) {
      Try([&](Case& edited) {
        std::erase_if(edited.operations, [&](const Operation& operation) {
          bool mentions = false;
          ForEachName(operation, [&](NameId id, bool) { mentions = mentions || id == name; });
          return mentions;
        });
      });
    }
  }

  // A line and a later one that undoes it, such as `retain` and `release`, can only go together.
  void RemovePairs() {
    constexpr ptrdiff_t kReach = 8;
    for (ptrdiff_t last = LineCount() - 1; last > 0; last = std::min(last, LineCount()) - 1) {
      for (ptrdiff_t first = last - 1; first >= 0 && last - first <= kReach; --first) {
        if (!MayUndo(best_.operations[first], best_.operations[last])) continue;
        const bool removed = Try([&](Case& edited) {
          edited.operations.erase(edited.operations.begin() + last);
          edited.operations.erase(edited.operations.begin() + first);
        });
        if (removed) break;
      }
    }
  }

  static bool MayUndo(const Operation& first, const Operation& last) {
    const ArgumentSpec& before = first.spec().arguments[0];
    const ArgumentSpec& after = last.spec().arguments[0];
    return before.kind == ArgumentKind::kName && after.kind == ArgumentKind::kName &&
           first.arguments[0] == last.arguments[0] &&
           (last.spec().follows == first.opcode ||
            (before.effect != after.effect && before.effect != Effect::kNothing &&
             after.effect != Effect::kNothing));
  }

  // Lets an earlier name play the part of a later one.
  void MergeNames() {
    constexpr NameId kReach = 4;
    for (NameId from = NameCount() - 1; from > 0; from = std::min(from, NameCount()) - 1) {
      for (NameId to = 0; to < std::min(from, kReach); ++to) {
        if (best_.names[from].kind != best_.names[to].kind) continue;
        if (Try([&](Case& edited) { MergeName(edited, from, to); })) break;
      }
    }
  }

  static void MergeName(Case& edited, NameId from, NameId to) {
    std::vector<Operation> kept;
    for (Operation operation : edited.operations) {
      bool is_creation = false;
      ForEachName(operation, [&](NameId& id, bool creates) {
        if (id != from) return;
        is_creation = is_creation || creates;
        id = to;
      });
      if (!is_creation) kept.push_back(operation);
    }
    edited.operations = std::move(kept);
  }

  // Lets the lines of a group run in turn, as written or backwards.
  void RemoveGroups() {
    for (size_t first = 0; first < best_.operations.size(); ++first) {
      for (const bool backwards : {false, true}) {
        const size_t size = GroupAt(best_, first).size();
        if (size == 1) break;
        Try([&](Case& edited) {
          const std::span lines = std::span(edited.operations).subspan(first, size);
          for (Operation& line : lines) line.group.reset();
          if (backwards) std::ranges::reverse(lines);
        });
      }
    }
  }

  // Gives the least value with which `attempt` succeeds, if every greater one does too. Small
  // values are cheap to try, and a limit is mostly a power of two, so it doubles before it bisects.
  void Lower(int32_t value, const std::function<bool(int32_t)>& attempt) {
    int32_t too_low = 0;
    for (bool doubles = true; too_low + 1 < value && !expired_;) {
      const int64_t doubled = std::max<int64_t>(1, 2 * int64_t{too_low});
      doubles = doubles && doubled < value;
      const int32_t next = doubles ? static_cast<int32_t>(doubled) : std::midpoint(too_low, value);
      (attempt(next) ? value : too_low) = next;
    }
  }

  // Blocks of one size mostly stand for the same objects, so those go down together first.
  void LowerRounds() {
    for (const int32_t size : std::set(best_.rounds.begin(), best_.rounds.end())) {
      int32_t now = size;
      Lower(size, [&](int32_t lower) {
        const bool holds =
            Try([&](Case& edited) { std::ranges::replace(edited.rounds, now, lower); });
        if (holds) now = lower;
        return holds;
      });
    }
    for (size_t line = 0; line < best_.operations.size(); ++line) {
      if (!best_.operations[line].repeat) continue;
      Try([&](Case& edited) { edited.rounds[*edited.operations[line].repeat] = 1; });
    }
  }

  // Only where a number may be a size. Of a larger one the bits are choices.
  void LowerNumbers() {
    for (ptrdiff_t index = 0; index < LineCount(); ++index) {
      const OperationSpec& spec = best_.operations[index].spec();
      if (spec.opcode != Opcode::kExercise && spec.opcode != Opcode::kAwait) continue;
      const int32_t number = best_.operations[index].arguments[1];
      if (number > kMaxRounds) continue;
      Lower(number, [&](int32_t lower) {
        return Try([&](Case& edited) { edited.operations[index].arguments[1] = lower; });
      });
    }
  }

  void RemoveSwitches() {
    for (size_t group = 0; group < best_.schedules.size(); ++group) {
      for (ptrdiff_t i = std::ssize(best_.schedules[group]) - 1; i >= 0; --i) {
        const bool removed = Try([&](Case& edited) {
          edited.schedules[group].erase(edited.schedules[group].begin() + i);
        });
        if (!removed) Try([&](Case& edited) { edited.schedules[group][i].points = 0; });
      }
    }
  }

  void RemoveOptions() {
    for (size_t i = 0; i < kOptions.size(); ++i) {
      Try([&](Case& edited) { edited.options.Remove(static_cast<Option>(i)); });
    }
  }

  void MergeThreads() {
    for (size_t from = 1; from <= kBackgroundThreadCount; ++from) {
      for (size_t to = 0; to < from; ++to) {
        Try([&](Case& edited) {
          MoveThread(edited, static_cast<Thread>(from), static_cast<Thread>(to));
        });
      }
    }
  }

  void SimplifyLines() {
    for (ptrdiff_t index = 0; index < LineCount() && !expired_; ++index) {
      TryOnLine(index, [](Operation& line) {
        if (line.nested && line.nested->spec().threads.Has(line.thread) &&
            (!line.runtime || line.nested->spec().traits.Has(Trait::kAddressable))) {
          static_cast<Action&>(line) = *line.nested;
          line.nested.reset();
        }
      });
      TryOnLine(index, [](Operation& line) {
        line.runtime.reset();
        if (line.thread == Thread::kWorker) line.thread = line.spec().threads.First();
      });
      TryOnLine(index, [](Operation& line) {
        if (line.thread != Thread::kWorker) line.thread = line.spec().threads.First();
      });
      for (size_t i = 0; i < kMaxArguments; ++i) {
        TryOnLine(index, [i](Operation& line) { SimplifyArgument(line, i); });
        TryOnLine(index, [i](Operation& line) {
          if (line.nested) SimplifyArgument(*line.nested, i);
        });
      }
      for (size_t i = 0; i < kMaxOperands; ++i) {
        TryOnLine(index, [i](Operation& line) { SimplifyOperand(line.operands[i]); });
      }
      TryOnLine(index, [](Operation& line) {
        if (line.opcode == Opcode::kMakeExtended) line.opcode = Opcode::kMake;
        if (line.opcode != Opcode::kNewExtendedInstance) return;
        static_cast<Action&>(line) = {Opcode::kNewInstance, {line.arguments[0], line.arguments[2]}};
      });
    }
  }

  template <typename Edit>
  void TryOnLine(ptrdiff_t index, Edit edit) {
    if (index >= LineCount()) return;
    Operation line = best_.operations[index];
    edit(line);
    if (line != best_.operations[index])
      Try([&](Case& edited) { edited.operations[index] = line; });
  }

  static void SimplifyOperand(Operand& operand) {
    if (kHoldingForms.Has(operand.form)) operand = {operand.form};
    if (kNumberedForms.Has(operand.form)) operand.value = 1;
  }

  // An assertion with other arguments would be another claim.
  static void SimplifyArgument(Action& action, size_t position) {
    if (action.spec().traits.Has(Trait::kAssertion)) return;
    action.arguments[position] =
        PlainValue(action.spec().arguments[position]).value_or(action.arguments[position]);
  }

  Case best_;
  const std::function<bool(const Case&)>& still_fails_;
  Clock::time_point deadline_;
  const ShrinkHints hints_;
  std::unordered_set<size_t> seen_;
  size_t attempts_ = 0;
  size_t successes_ = 0;
  bool expired_ = false;
};

}  // namespace

ShrinkResult ShrinkCase(Case failing, const std::function<bool(const Case&)>& still_fails,
                        Clock::time_point deadline, ShrinkHints hints) {
  return Shrinker(std::move(failing), still_fails, deadline, std::move(hints)).Run();
}

ShrinkResult TrimCase(Case whole, const std::function<bool(const Case&)>& still_holds,
                      Clock::time_point deadline) {
  return Shrinker(std::move(whole), still_holds, deadline).Trim();
}

Case LinesLeadingTo(Case whole, const Origin& origin, std::span<const uint32_t> skipped) {
  std::vector<Operation> ran;
  for (uint32_t i = 0; i < whole.operations.size() && i <= origin.last_line; ++i) {
    if (std::ranges::find(skipped, i) == skipped.end()) ran.push_back(whole.operations[i]);
  }
  whole.operations = std::move(ran);
  // A further copy of a name stands for no line of its own.
  if (origin.subject && std::cmp_less(*origin.subject, whole.names.size()))
    KeepLinesAbout(whole, *origin.subject);
  RemoveOrphans(whole);
  return whole;
}

}  // namespace bridgefuzz
