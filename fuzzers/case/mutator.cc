#include "fuzzers/case/mutator.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <ranges>
#include <utility>
#include <vector>

#include "fuzzers/case/groups.h"
#include "fuzzers/case/line_generator.h"
#include "fuzzers/case/random.h"
#include "fuzzers/case/scaling.h"

namespace bridgefuzz {
namespace {

using Lines = std::vector<Operation>;

// Edits a case that has a line. FitToSpace() tidies up afterwards.
class Mutator {
 public:
  Mutator(Case& edited, const CaseSpace& space, Random& random)
      : case_(edited),
        lines_(edited.operations),
        has_groups_(space.areas.Has(Area::kThreads)),
        random_(random),
        generator_(edited, space, random) {}

  void MutateOnce() {
    // A mutation that is listed twice happens twice as often.
    static constexpr std::array kMutations = {
        &Mutator::Insert,         &Mutator::Insert,         &Mutator::Insert,
        &Mutator::Append,         &Mutator::Replace,        &Mutator::Delete,
        &Mutator::Delete,         &Mutator::Duplicate,      &Mutator::Swap,
        &Mutator::Move,           &Mutator::ChangeThread,   &Mutator::ChangeThread,
        &Mutator::ChangeArgument, &Mutator::ChangeArgument, &Mutator::CloneName};
    static constexpr std::array kGroupMutations = {&Mutator::AddRival, &Mutator::JoinNext,
                                                   &Mutator::Reschedule, &Mutator::Reschedule};
    const bool on_groups = has_groups_ && random_.OneIn(2);
    (this->*(on_groups ? random_.Pick(kGroupMutations) : random_.Pick(kMutations)))();
  }

  void RedrawEverySchedule() {
    for (const std::span<const Operation> group : Groups())
      case_.schedules[*group[0].group] = DrawSchedule(group, random_);
  }

 private:
  std::vector<std::span<const Operation>> Groups() const {
    std::vector<std::span<const Operation>> groups;
    for (size_t next = 0; next < lines_.size(); next += GroupAt(case_, next).size()) {
      if (lines_[next].group) groups.push_back(GroupAt(case_, next));
    }
    return groups;
  }
  size_t AnyLine() { return random_.Below(lines_.size()); }
  size_t AnyGap() { return random_.Below(lines_.size() + 1); }
  Lines::iterator At(size_t index) { return lines_.begin() + static_cast<ptrdiff_t>(index); }

  // A few neighbouring lines, most often one.
  std::pair<Lines::iterator, Lines::iterator> AnyRun() {
    const size_t start = AnyLine();
    const size_t length = random_.OneIn(2) ? 1 : 1 + random_.Below(4);
    return {At(start), At(std::min(start + length, lines_.size()))};
  }

  void Insert() {
    const size_t position = AnyGap();
    generator_.Insert(position, 1 + random_.Below(3));
  }

  void Append() { generator_.Insert(lines_.size(), 1 + random_.Below(6)); }

  void Replace() {
    const size_t position = AnyLine();
    lines_.erase(At(position));
    generator_.Insert(position, 1);
  }

  void Delete() {
    const auto [begin, end] = AnyRun();
    lines_.erase(begin, end);
  }

  void Duplicate() {
    const auto [begin, end] = AnyRun();
    const Lines run(begin, end);
    lines_.insert(random_.OneIn(2) ? end : At(AnyGap()), run.begin(), run.end());
  }

  void Swap() {
    const size_t first = AnyLine();
    std::swap(lines_[first], lines_[random_.OneIn(2) ? AnyLine() : (first + 1) % lines_.size()]);
  }

  void Move() {
    const auto [begin, end] = AnyRun();
    const Lines run(begin, end);
    lines_.erase(begin, end);
    lines_.insert(At(AnyGap()), run.begin(), run.end());
  }

  void ChangeThread() { generator_.ChangeThread(AnyLine()); }
  void ChangeArgument() { generator_.ChangeArgument(AnyLine()); }

  void AddRival() { generator_.AddRival(AnyLine()); }

  // Makes two lines race that ran in turn.
  void JoinNext() {
    const size_t first = AnyLine();
    if (first + 1 == lines_.size()) return;
    if (lines_[first].thread == lines_[first + 1].thread) {
      generator_.ChangeThread(first + random_.Below(2));
    }
    lines_[first].group = lines_[first + 1].group = case_.schedules.size();
    case_.schedules.push_back(DrawSchedule(GroupAt(case_, first), random_));
  }

  void Reschedule() {
    const std::vector<std::span<const Operation>> groups = Groups();
    if (groups.empty()) return AddRival();
    const std::span<const Operation> group = random_.Pick(groups);
    Schedule& schedule = case_.schedules[*group[0].group];
    if (random_.OneIn(2)) {
      schedule = DrawSchedule(group, random_);
    } else {
      NudgeSchedule(schedule, group, random_);
    }
  }

  // Gives a new name the same history as an old one, so that both meet the same collections.
  void CloneName() {
    if (case_.names.empty()) return;
    const auto original = static_cast<NameId>(random_.Below(case_.names.size()));
    const auto clone = static_cast<NameId>(case_.names.size());
    case_.names.push_back(Name(case_.names[original]));
    Lines result;
    for (const Operation& line : lines_) {
      result.push_back(line);
      Operation copy = line;
      ForEachName(copy, [&](NameId& id, bool) {
        if (id == original) id = clone;
      });
      if (copy != line) result.push_back(copy);
    }
    lines_ = std::move(result);
  }

  Case& case_;
  Lines& lines_;
  const bool has_groups_;
  Random& random_;
  LineGenerator generator_;
};

// Keeps the order within each.
Lines Interleave(const Lines& first, const Lines& second, Random& random) {
  Lines result;
  size_t i = 0;
  size_t j = 0;
  while (const size_t remaining = first.size() - i + second.size() - j) {
    result.push_back(random.Below(remaining) < first.size() - i ? first[i++] : second[j++]);
  }
  return result;
}

// The start of one, then the end of the other with the creations that it needs.
Lines Splice(Lines first, const Lines& second, Random& random) {
  first.resize(random.Below(first.size() + 1));
  const size_t cut = random.Below(second.size() + 1);
  for (size_t i = 0; i < second.size(); ++i) {
    if (i >= cut || second[i].spec().CreatesName()) first.push_back(second[i]);
  }
  return first;
}

// Of the last line that has one.
std::optional<NameId> LatestSubject(const Case& input) {
  for (const Operation& line : std::views::reverse(input.operations)) {
    if (line.spec().arguments[0].IsName() && line.spec().area != Area::kRuntimes)
      return line.arguments[0];
  }
  return std::nullopt;
}

// Lines at the end start from the state that the parent was kept for. A flag that is never reset,
// or a stale cache, shows only the second time, so they often repeat the way to that state. Gives
// the number of lines before the first that was drawn at random.
size_t Grow(Case& edited, size_t count, const CaseSpace& space, Random& random) {
  constexpr size_t kLongestRepeat = 8;
  LineGenerator generator(edited, space, random);
  const std::optional<NameId> subject = LatestSubject(edited);
  const std::vector<Operation>& lines = edited.operations;
  if (subject && random.OneIn(3)) {
    if (random.OneIn(2)) generator.Continue(lines.size(), *subject, 1 + random.Below(2));
    const size_t length = 1 + random.Below(std::min(lines.size(), kLongestRepeat));
    do {
      generator.RepeatLast(length);
    } while (random.OneIn(3));
    count /= 3;
  }
  size_t end = lines.size();
  if (!subject || random.OneIn(4)) {
    generator.Insert(end, count);
  } else {
    generator.Continue(end, *subject, count);
    const size_t size = lines.size();
    if (random.OneIn(3)) generator.Continue(random.Below(end + 1), *subject, 1);
    end += lines.size() - size;
  }
  if (random.OneIn(2)) generator.DropVariables();
  return end;
}

}  // namespace

void Adopt(Case& receiver, Case& donor, bool shares_names) {
  std::vector<NameId> ids;
  for (const Name& name : donor.names) {
    const auto twin = shares_names ? std::ranges::find(receiver.names, name) : receiver.names.end();
    ids.push_back(static_cast<NameId>(twin - receiver.names.begin()));
    if (twin == receiver.names.end()) receiver.names.push_back(name);
  }
  for (Operation& line : donor.operations) {
    ForEachName(line, [&](NameId& id, bool) { id = ids[id]; });
    if (line.group) *line.group += receiver.schedules.size();
    if (line.repeat) *line.repeat += receiver.rounds.size();
  }
  std::ranges::copy(donor.schedules, std::back_inserter(receiver.schedules));
  std::ranges::copy(donor.rounds, std::back_inserter(receiver.rounds));
}

Case MutateCase(Case original, const CaseSpace& space, uint64_t seed) {
  constexpr int kAttempts = 8;
  Random random(seed);
  FitToSpace(original, space);
  // A run costs far more than a mutation, so one that changed nothing is tried again.
  for (int attempt = 0; attempt < kAttempts && !original.operations.empty(); ++attempt) {
    Case mutant = original;
    Mutator mutator(mutant, space, random);
    // Or a case of many races would repeat all but one.
    if (space.racing_objects > 0) mutator.RedrawEverySchedule();
    do {
      mutator.MutateOnce();
    } while (!mutant.operations.empty() && random.OneIn(3));
    FitToSpace(mutant, space);
    if (!mutant.operations.empty() && mutant != original) return mutant;
  }
  return GenerateCase(space, random.Next());
}

Case CrossOver(Case first, Case second, const CaseSpace& space, uint64_t seed) {
  Random random(seed);
  FitToSpace(first, space);
  FitToSpace(second, space);
  Adopt(first, second, !random.OneIn(3));
  first.operations = random.OneIn(3)
                         ? Interleave(first.operations, second.operations, random)
                         : Splice(std::move(first.operations), second.operations, random);
  FitToSpace(first, space);
  return first;
}

Child BreedCase(Case parent, std::optional<Case> partner, const CaseSpace& space, uint64_t seed) {
  constexpr size_t kLongestGrowth = 12;
  Random random(seed);
  // A bug that takes many steps is reached by adding to a parent that has taken all but the last.
  const bool keeps_parent = !partner && !random.OneIn(3);
  if (partner) parent = CrossOver(std::move(parent), *std::move(partner), space, random.Next());
  Case child =
      keeps_parent ? std::move(parent) : MutateCase(std::move(parent), space, random.Next());
  FitToSpace(child, space);
  const bool scales = IsForScale(space.areas);
  const size_t planned =
      Grow(child, 2 + random.Below(scales ? kLongestGrowth / 3 : kLongestGrowth), space, random);
  if (scales && (child.rounds.empty() || random.OneIn(3))) ScaleUp(child, space, random);
  FitToSpace(child, space);
  return {std::move(child), planned};
}

}  // namespace bridgefuzz
