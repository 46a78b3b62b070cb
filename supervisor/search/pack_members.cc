#include "supervisor/search/pack_members.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace bridgefuzz {
namespace {

constexpr size_t kSeveral = SIZE_MAX;
constexpr uint32_t kLaterBarriers = 6;

Case MembersOf(const Case& whole, std::span<const std::vector<uint32_t>> members) {
  std::set<uint32_t> lines;
  for (const std::vector<uint32_t>& member : members) lines.insert(member.begin(), member.end());
  return MemberOf(whole, std::vector(lines.begin(), lines.end()));
}

uint32_t PositionAmong(const std::vector<uint32_t>& lines, uint32_t line) {
  return std::ranges::lower_bound(lines, line) - lines.begin();
}

// The origin, in the member's own numbers.
Origin Translate(const Origin& origin, const Case& whole, const Case& member,
                 const std::vector<uint32_t>& lines) {
  Origin own = {.last_line = PositionAmong(lines, origin.last_line)};
  if (origin.subject && std::cmp_less(*origin.subject, whole.names.size())) {
    const auto name = std::ranges::find(member.names, whole.names[*origin.subject]);
    if (name != member.names.end()) own.subject = static_cast<NameId>(name - member.names.begin());
  }
  return own;
}

// After its last line, a member's objects still meet the barriers of the others.
std::vector<uint32_t> WithLaterBarriers(const Case& whole, std::vector<uint32_t> lines) {
  for (uint32_t i = lines.back() + 1, added = 0;
       i < whole.operations.size() && added < kLaterBarriers; ++i) {
    const Operation& line = whole.operations[i];
    if (!IsBarrier(line) || line.group) continue;
    lines.push_back(i);
    ++added;
  }
  return lines;
}

}  // namespace

std::vector<Candidate> SplitByMember(Candidate pack) {
  if (pack.layout.empty()) return {std::move(pack)};
  std::map<uint32_t, size_t> of_lines;
  std::map<NameId, size_t> of_names;
  for (size_t member = 0; member < pack.layout.size(); ++member) {
    for (const uint32_t line : pack.layout[member]) {
      if (!of_lines.emplace(line, member).second) of_lines[line] = kSeveral;
      ForEachName(pack.input.operations[line], [&](NameId id, bool) { of_names[id] = member; });
    }
  }
  const auto member_of = [&](const Origin& origin) {
    if (origin.subject && of_names.contains(*origin.subject)) return of_names[*origin.subject];
    return of_lines.contains(origin.last_line) ? of_lines[origin.last_line] : kSeveral;
  };

  std::map<size_t, Candidate> members;
  PackLayout layout = pack.layout;
  Reached rest = {.skipped = pack.fresh.skipped, .in_pack = true};
  for (const Feature feature : pack.fresh.features) {
    const auto origin = pack.fresh.origins.find(feature);
    const size_t index = origin == pack.fresh.origins.end() ? kSeveral : member_of(origin->second);
    if (index == kSeveral) {
      rest.features.push_back(feature);
      if (origin != pack.fresh.origins.end()) rest.origins.insert(*origin);
      continue;
    }
    std::vector<uint32_t>& lines = layout[index];
    const auto [entry, is_new] = members.try_emplace(index);
    Candidate& member = entry->second;
    if (is_new) {
      lines = WithLaterBarriers(pack.input, std::move(lines));
      member = {MemberOf(pack.input, lines), pack.engine, {.in_pack = true}};
      for (const uint32_t line : pack.fresh.skipped) {
        if (std::ranges::binary_search(lines, line))
          member.fresh.skipped.push_back(PositionAmong(lines, line));
      }
    }
    member.fresh.features.push_back(feature);
    member.fresh.origins[feature] = Translate(origin->second, pack.input, member.input, lines);
  }

  std::vector<Candidate> candidates;
  for (auto& [index, member] : members) candidates.push_back(std::move(member));
  pack.fresh = std::move(rest);
  if (!pack.fresh.features.empty()) candidates.push_back(std::move(pack));
  return candidates;
}

std::vector<Candidate> GuessMembers(Candidate pack, const Reached& reached,
                                    const std::function<uint32_t(Feature)>& runs_of) {
  std::map<uint32_t, std::pair<uint32_t, NameId>> rarest;  // By line.
  for (const auto& [feature, origin] : reached.origins) {
    if (feature.space != Feature::kModelSpace || !origin.subject) continue;
    const std::pair state(runs_of(feature), *origin.subject);
    auto& least = rarest.try_emplace(origin.last_line, state).first->second;
    least = std::min(least, state);
  }
  for (auto& [feature, origin] : pack.fresh.origins) {
    if (rarest.contains(origin.last_line)) origin.subject = rarest[origin.last_line].second;
  }
  std::vector<Candidate> members = SplitByMember(std::move(pack));
  std::erase_if(members, [](const Candidate& each) { return !each.layout.empty(); });
  return members;
}

std::optional<Case> NarrowPack(const Candidate& pack,
                               const std::function<bool(const Case&)>& has_it) {
  std::span<const std::vector<uint32_t>> members = pack.layout;
  while (members.size() > 1) {
    const auto halves = {members.first(members.size() / 2), members.subspan(members.size() / 2)};
    const auto* const half = std::ranges::find_if(
        halves, [&](const auto& each) { return has_it(MembersOf(pack.input, each)); });
    if (half == halves.end()) return std::nullopt;
    members = *half;
  }
  return MembersOf(pack.input, members);
}

}  // namespace bridgefuzz
