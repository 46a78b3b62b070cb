#include "fuzzers/case/case_pack.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <ranges>
#include <utility>

#include "fuzzers/case/costs.h"
#include "fuzzers/case/mutator.h"
#include "fuzzers/case/repeats.h"

namespace bridgefuzz {
namespace {

// A group or a `repeat` block with a barrier in it is a barrier as a whole, and serves one member.
bool CanBeShared(const std::vector<Operation>& barrier) {
  return barrier.size() == 1 && !barrier[0].repeat;
}

size_t CostOfBarriers(std::span<const std::vector<Operation>> barriers) {
  size_t cost = 0;
  for (const std::vector<Operation>& barrier : barriers) {
    for (const Operation& line : barrier) cost += CostOf(line);
  }
  return cost;
}

// Background threads are all alike. Numbered as its barriers use them, a member has more barriers
// in common with others. A schedule names threads too, so a case that has one stays as it is.
void RenumberThreads(Case& member) {
  if (!member.schedules.empty()) return;
  auto next = Thread::kBg1;
  for (const Operation& barrier : member.operations) {
    if (!IsBarrier(barrier) || barrier.thread < next || barrier.thread == Thread::kWorker) continue;
    const Thread used = barrier.thread;
    for (Operation& line : member.operations) {
      if (line.thread == used || line.thread == next)
        line.thread = line.thread == used ? next : used;
    }
    next = static_cast<Thread>(static_cast<int>(next) + 1);
  }
}

}  // namespace

bool IsBarrier(const Operation& line) {
  return line.spec().traits.Has(Trait::kCollects) || line.spec().traits.Has(Trait::kTurns);
}

void CasePack::Add(Case member, size_t planned_lines) {
  // Or nearly every pack would have such a line.
  if (budget_ != kUnlimited && !members_.empty()) {
    const auto lasts = [](const Operation& line) {
      return line.spec().traits.Has(Trait::kLasting);
    };
    planned_lines -=
        std::ranges::count_if(member.operations | std::views::take(planned_lines), lasts);
    std::erase_if(member.operations, lasts);
  }
  RenumberThreads(member);
  Adopt(whole_, member, false);
  whole_.options = member.options;
  Member added;
  for (size_t next = 0; next < member.operations.size();) {
    const std::span<const Operation> block = BlockAt(member, next);
    next += block.size();
    if (std::ranges::any_of(block, IsBarrier)) {
      added.barriers.emplace_back(block.begin(), block.end());
      added.segments.emplace_back();
      if (next <= planned_lines) ++added.planned_barriers;
    } else {
      std::ranges::copy(block, std::back_inserter(added.segments.back()));
    }
  }
  members_.push_back(std::move(added));
}

// Gives the index of the pack's barrier that serves as the member's first.
size_t CasePack::Place(const Member& member, size_t first_try) {
  const std::vector<Lines>& barriers = member.barriers;
  const size_t size = barriers_.size();
  size_t overlap = size;  // From here to the end, the pack's barriers are the first of these.
  std::optional<size_t> nearest;  // Of the places with room for them all.
  size_t most_matches = 0;
  for (size_t i = 0; i <= size; ++i) {
    const size_t start = (first_try + i) % (size + 1);
    const std::span<const Lines> rest = std::span(barriers_).subspan(start);
    const auto matches =
        static_cast<size_t>(std::ranges::mismatch(barriers, rest).in1 - barriers.begin());
    if (matches == barriers.size()) return start;
    if (matches == rest.size()) overlap = std::min(overlap, start);
    if (rest.size() >= barriers.size() && (!nearest || matches > most_matches) &&
        std::ranges::all_of(rest.first(barriers.size()), CanBeShared)) {
      nearest = start;
      most_matches = matches;
    }
  }
  const std::span<const Lines> further = std::span(barriers).subspan(size - overlap);
  const size_t cost = cost_ + CostOfBarriers(further);
  const bool spoils_plan = most_matches < member.planned_barriers;
  if (cost / (spoils_plan ? 2 : 1) > budget_ && nearest &&
      std::ranges::all_of(barriers, CanBeShared))
    return *nearest;
  barriers_.insert(barriers_.end(), further.begin(), further.end());
  cost_ = cost;
  return overlap;
}

// Changing threads costs more than a line does. So each thread runs what it can of every member.
void CasePack::WriteGap(size_t gap, PackedCase& packed) const {
  std::vector<std::pair<size_t, std::span<const Operation>>> waiting;
  for (size_t i = 0; i < members_.size(); ++i) {
    const Member& member = members_[i];
    if (gap >= member.first_barrier && gap - member.first_barrier < member.segments.size())
      waiting.emplace_back(i, member.segments[gap - member.first_barrier]);
  }
  std::vector<Operation>& written = packed.whole.operations;
  const auto goes_on = [&written](const Operation& line) {
    return (line.group && line.group == written.back().group) ||
           (line.repeat && line.repeat == written.back().repeat);
  };
  while (true) {
    std::erase_if(waiting, [](const auto& entry) { return entry.second.empty(); });
    if (waiting.empty()) return;
    const Thread thread = waiting[0].second[0].thread;
    for (auto& [index, lines] : waiting) {
      while (!lines.empty() && (lines[0].thread == thread || goes_on(lines[0]))) {
        packed.layout[index].push_back(written.size());
        written.push_back(lines[0]);
        lines = lines.subspan(1);
      }
    }
  }
}

PackedCase CasePack::Finish() && {
  // Those that need most barriers go first, as the others may then find theirs among them.
  std::vector<Member*> order;
  for (Member& member : members_) order.push_back(&member);
  std::ranges::stable_sort(order, std::greater(), [](const Member* member) {
    return std::pair(member->planned_barriers, member->barriers.size());
  });
  for (size_t i = 0; i < order.size(); ++i) order[i]->first_barrier = Place(*order[i], i);

  PackedCase packed = {std::move(whole_), PackLayout(members_.size())};
  std::vector<Operation>& written = packed.whole.operations;
  for (size_t index = 0; index < barriers_.size(); ++index) {
    WriteGap(index, packed);
    for (const Operation& line : barriers_[index]) {
      for (size_t i = 0; i < members_.size(); ++i) {
        const Member& member = members_[i];
        if (index >= member.first_barrier &&
            index + 1 < member.first_barrier + member.segments.size()) {
          packed.layout[i].push_back(written.size());
        }
      }
      written.push_back(line);
    }
  }
  WriteGap(barriers_.size(), packed);
  RemoveOrphans(packed.whole);
  RenameCanonically(packed.whole);
  return packed;
}

Case MemberOf(const Case& whole, std::span<const uint32_t> lines) {
  Case member = {.bridge = whole.bridge,
                 .modes = whole.modes,
                 .options = whole.options,
                 .names = whole.names,
                 .schedules = whole.schedules,
                 .rounds = whole.rounds};
  for (const uint32_t line : lines) member.operations.push_back(whole.operations[line]);
  RemoveOrphans(member);
  return member;
}

}  // namespace bridgefuzz
