#include "fuzzers/case/case.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "fuzzers/case/groups.h"
#include "fuzzers/case/repeats.h"

namespace bridgefuzz {
namespace {

// One removal can orphan more lines: the creation of one name may mention another.
bool RemoveLinesWithUncreatedNames(Case& edited) {
  std::vector<bool> created(edited.names.size());
  for (const Operation& operation : edited.operations) {
    ForEachName(operation, [&](NameId id, bool creates) {
      if (creates) created[id] = true;
    });
  }
  return std::erase_if(edited.operations, [&](const Operation& operation) {
           bool orphan = false;
           ForEachName(operation, [&](NameId id, bool) { orphan = orphan || !created[id]; });
           return orphan;
         }) > 0;
}

std::string CanonicalName(NameKind kind, size_t index) {
  constexpr size_t kLetters = 26;
  const std::string_view prefix = kNameKinds[static_cast<size_t>(kind)].prefix;
  if (!prefix.empty()) return std::string(prefix) + std::to_string(index + 1);
  if (index < kLetters) return {static_cast<char>('a' + index)};
  return "o" + std::to_string(index + 1);
}

}  // namespace

int32_t Action::Running() const {
  const std::span<const ArgumentSpec> specs = spec().Arguments();
  return !specs.empty() && specs.back().kind == ArgumentKind::kRunning ? arguments[specs.size() - 1]
                                                                       : 0;
}

void Action::SetRunning(int32_t value) {
  const std::span<const ArgumentSpec> specs = spec().Arguments();
  if (!specs.empty() && specs.back().kind == ArgumentKind::kRunning)
    arguments[specs.size() - 1] = value;
}

// Modes say nothing to a bridge that has none, and the reverse.
bool Case::RunsIn(Mode mode) const {
  return modes.empty() || mode == Mode::kOnly || std::ranges::count(modes, Mode::kOnly) > 0 ||
         std::ranges::count(modes, mode) > 0;
}

bool IsBridgeName(std::string_view word) {
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("._-@").find(letter) != std::string::npos;
  };
  return !word.empty() && std::ranges::all_of(word, allowed) && std::ranges::count(word, '@') <= 1;
}

void RemoveOrphans(Case& edited) {
  for (Operation& operation : edited.operations) {
    if (operation.nested && !operation.Nests()) operation.nested.reset();
  }
  while (RemoveLinesWithUncreatedNames(edited)) {
  }
  constexpr NameId kUnseen = -1;
  std::vector<NameId> new_ids(edited.names.size(), kUnseen);
  std::vector<Name> names;
  for (Operation& operation : edited.operations) {
    ForEachName(operation, [&](NameId& id, bool) {
      if (new_ids[id] == kUnseen) {
        new_ids[id] = static_cast<NameId>(names.size());
        names.push_back(std::move(edited.names[id]));
      }
      id = new_ids[id];
    });
  }
  edited.names = std::move(names);
  TidyGroups(edited);
  TidyRepeats(edited);
}

void RenameCanonically(Case& edited) {
  std::array<size_t, kNameKinds.size()> counts = {};
  for (Name& name : edited.names) {
    name.text = CanonicalName(name.kind, counts[static_cast<size_t>(name.kind)]++);
  }
}

}  // namespace bridgefuzz
