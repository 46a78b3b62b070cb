#include "fuzzers/case/repeats.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "fuzzers/case/groups.h"

namespace bridgefuzz {
namespace {

struct Multiplicities {
  std::vector<int32_t> of_lines;
  std::vector<int32_t> of_names;  // 0 until a line creates it.
};

Multiplicities Count(const Case& input) {
  Multiplicities counts = {{}, std::vector<int32_t>(input.names.size())};
  for (size_t next = 0; next < input.operations.size(); next = counts.of_lines.size()) {
    const std::span<const Operation> block = BlockAt(input, next);
    int32_t times = block[0].repeat ? input.rounds[*block[0].repeat] : 1;
    for (const Operation& line : block) {
      if (line.repeat) break;
      ForEachName(line, [&](NameId id, bool) { times = std::max(times, counts.of_names[id]); });
    }
    for (const Operation& line : block) {
      ForEachName(line, [&](NameId id, bool creates) {
        if (creates && counts.of_names[id] == 0) counts.of_names[id] = times;
      });
    }
    counts.of_lines.insert(counts.of_lines.end(), block.size(), times);
  }
  return counts;
}

void Renumber(Case& edited) {
  std::vector<int32_t> rounds;
  std::optional<size_t> previous;
  for (size_t next = 0; next < edited.operations.size();) {
    const std::optional<size_t> block = edited.operations[next].repeat;
    if (std::exchange(previous, block) != block && block) rounds.push_back(edited.rounds[*block]);
    for (size_t size = GroupAt(edited, next).size(); size > 0; --size) {
      edited.operations[next++].repeat = block ? std::optional(rounds.size() - 1) : std::nullopt;
    }
  }
  edited.rounds = std::move(rounds);
}

}  // namespace

std::span<const Operation> BlockAt(const Case& owner, size_t first) {
  const std::span<const Operation> rest = std::span(owner.operations).subspan(first);
  if (!rest[0].repeat) return GroupAt(owner, first);
  size_t size = 1;
  while (size < rest.size() && rest[size].repeat == rest[0].repeat) ++size;
  return rest.first(size);
}

void TidyRepeats(Case& edited) {
  if (edited.rounds.empty()) return;
  Renumber(edited);
  const std::vector<int32_t> copies = Count(edited).of_names;
  std::vector<int32_t> most = edited.rounds;  // Of each block's rounds, and of its names' copies.
  for (const Operation& line : edited.operations) {
    if (!line.repeat) continue;
    int32_t& of_block = most[*line.repeat];
    ForEachName(line, [&](NameId id, bool) { of_block = std::max(of_block, copies[id]); });
  }
  for (Operation& line : edited.operations) {
    if (line.repeat && most[*line.repeat] == 1) line.repeat.reset();
  }
  Renumber(edited);
}

std::vector<int32_t> CountRuns(const Case& input) { return Count(input).of_lines; }

size_t ExpandedSize(const Case& input) {
  if (input.rounds.empty()) return input.operations.size();
  const std::vector<int32_t> runs = CountRuns(input);
  return std::accumulate(runs.begin(), runs.end(), size_t{0});
}

Expansion Expand(const Case& input) {
  const Multiplicities counts = Count(input);
  Expansion expansion = {input, {}};
  Case& flat = expansion.flat;
  flat.operations.clear();
  flat.schedules.clear();
  flat.rounds.clear();

  std::vector<NameId> second_copies;
  for (size_t id = 0; id < input.names.size(); ++id) {
    second_copies.push_back(static_cast<NameId>(flat.names.size()));
    const Name& name = input.names[id];
    if (counts.of_names[id] > 1) flat.names[id].text += ".1";
    for (int32_t copy = 2; copy <= counts.of_names[id]; ++copy)
      flat.names.push_back({name.text + "." + std::to_string(copy), name.kind});
  }

  for (size_t first = 0; first < input.operations.size(); first += BlockAt(input, first).size()) {
    const std::span<const Operation> block = BlockAt(input, first);
    for (int32_t round = 0; round < counts.of_lines[first]; ++round) {
      for (size_t i = 0; i < block.size(); ++i) {
        Operation& line = flat.operations.emplace_back(block[i]);
        expansion.sources.push_back(first + i);
        line.repeat.reset();
        ForEachName(line, [&](NameId& id, bool) {
          const int32_t copy = round % std::max(1, counts.of_names[id]);
          if (copy > 0) id = second_copies[id] + copy - 1;
        });
        if (!line.group) continue;
        if (i == 0 || block[i - 1].group != line.group)
          flat.schedules.push_back(input.schedules[*line.group]);
        line.group = flat.schedules.size() - 1;
      }
    }
  }
  return expansion;
}

}  // namespace bridgefuzz
