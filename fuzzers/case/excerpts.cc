#include "fuzzers/case/excerpts.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "fuzzers/case/groups.h"
#include "fuzzers/case/printer.h"

namespace bridgefuzz {
namespace {

NameSet NamesOn(std::span<const Operation> lines) {
  NameSet names;
  for (const Operation& line : lines) ForEachName(line, [&](NameId id, bool) { names.insert(id); });
  return names;
}

// The text of a line, with its numbers made alike.
std::string SortOf(const Case& owner, Operation line) {
  for (size_t i = 0; i < kMaxArguments; ++i) {
    if (line.spec().arguments[i].kind == ArgumentKind::kNumber) line.arguments[i] = 0;
  }
  return PrintOperation(owner, line);
}

// Backwards, as what a creation mentions was created before it.
void AddCreators(const Case& whole, NameSet& names) {
  for (const Operation& line : std::views::reverse(whole.operations)) {
    bool creates_one = false;
    ForEachName(line,
                [&](NameId id, bool creates) { creates_one |= creates && names.contains(id); });
    if (creates_one) names.merge(NamesOn({&line, 1}));
  }
}

}  // namespace

NameSet WithRelated(const Case& whole, const NameSet& names) {
  NameSet wider = names;
  for (size_t next = 0; next < whole.operations.size(); next += GroupAt(whole, next).size()) {
    NameSet met = NamesOn(GroupAt(whole, next));
    if (std::ranges::any_of(met, [&](NameId id) { return names.contains(id); })) wider.merge(met);
  }
  return wider;
}

Case LinesAmong(Case whole, NameSet names) {
  AddCreators(whole, names);
  const auto is_nameless = [](const Operation& line) { return NamesOn({&line, 1}).empty(); };
  const auto is_wanted = [&](const Operation& line) {
    return !is_nameless(line) && std::ranges::includes(names, NamesOn({&line, 1}));
  };
  std::vector<Operation> kept;
  std::set<std::string> sorts;  // Of the nameless lines since the last wanted one.
  for (size_t next = 0; next < whole.operations.size(); next += GroupAt(whole, next).size()) {
    const std::span<const Operation> group = GroupAt(whole, next);
    // The last line is often the one that fails.
    const bool matters =
        std::ranges::any_of(group, is_wanted) || next + group.size() == whole.operations.size();
    if (matters) sorts.clear();
    for (const Operation& line : group) {
      const bool stays =
          is_nameless(line) ? matters || sorts.insert(SortOf(whole, line)).second : is_wanted(line);
      if (stays) kept.push_back(line);
    }
  }
  whole.operations = std::move(kept);
  return whole;
}

Case WithoutRepeats(Case whole) {
  std::map<std::string, std::pair<size_t, size_t>> ends;
  for (size_t i = 0; i < whole.operations.size(); ++i) {
    ends.try_emplace(SortOf(whole, whole.operations[i]), i, i).first->second.second = i;
  }
  std::set<size_t> indexes;
  for (const auto& [first, last] : std::views::values(ends)) indexes.insert({first, last});
  std::vector<Operation> kept;
  for (const size_t i : indexes) kept.push_back(whole.operations[i]);
  whole.operations = std::move(kept);
  return whole;
}

}  // namespace bridgefuzz
