#include "fuzzers/case/neighbours.h"

#include <array>
#include <cstdint>
#include <set>
#include <string>

#include "fuzzers/case/groups.h"
#include "fuzzers/case/line_generator.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/case/targets.h"

namespace bridgefuzz {
namespace {

enum class Edit : uint8_t { kDelete, kThread, kArgument, kOrder, kReplace, kInsert };
constexpr std::array kEdits = {Edit::kDelete, Edit::kThread,  Edit::kArgument,
                               Edit::kOrder,  Edit::kReplace, Edit::kInsert};

// Most draws give a case that an earlier one gave, once the few close ones are used up.
constexpr size_t kDrawsForEach = 8;

void Reorder(Case& edited, size_t position, Random& random) {
  std::vector<Operation>& lines = edited.operations;
  const std::optional<size_t> group = lines[position].group;
  if (!group) {
    if (position > 0) std::swap(lines[position - 1], lines[position]);
    return;
  }
  while (position > 0 && lines[position - 1].group == group) --position;
  NudgeSchedule(edited.schedules[*group], GroupAt(edited, position), random);
}

Case Edited(Case edited, Edit edit, size_t position, const CaseSpace& space, Random& random) {
  LineGenerator generator(edited, space, random);
  if (edit == Edit::kDelete || edit == Edit::kReplace) {
    edited.operations.erase(edited.operations.begin() + static_cast<ptrdiff_t>(position));
  }
  if (edit == Edit::kReplace || edit == Edit::kInsert) generator.Insert(position, 1);
  if (edit == Edit::kThread) generator.ChangeThread(position);
  if (edit == Edit::kArgument) generator.ChangeArgument(position);
  if (edit == Edit::kOrder) Reorder(edited, position, random);
  FitToSpace(edited, space);
  return edited;
}

}  // namespace

std::vector<Case> NeighboursOf(const Case& original, CapabilitySet capabilities, size_t count) {
  CaseSpace space = {.areas = AreasOf(original),
                     .options = original.options,
                     .max_operations = kMaxOperations,
                     .max_cost = SIZE_MAX,
                     .max_bytes = kMaxCaseBytes,
                     .capabilities = capabilities};
  space.areas.Add(Area::kCore);
  Case centre = original;
  FitToSpace(centre, space);
  const size_t lines = centre.operations.size();

  Random random(1);
  std::set<std::string> seen = {PrintCase(centre)};
  std::vector<Case> neighbours;
  for (size_t draw = 0; lines > 0 && draw < kDrawsForEach * count && neighbours.size() < count;
       ++draw) {
    // Each round tries every edit on every line. The last line is most often the one that matters.
    const size_t position = lines - 1 - (draw / kEdits.size()) % lines;
    Case neighbour = Edited(centre, kEdits[draw % kEdits.size()], position, space, random);
    if (!neighbour.operations.empty() && seen.insert(PrintCase(neighbour)).second) {
      neighbours.push_back(std::move(neighbour));
    }
  }
  return neighbours;
}

}  // namespace bridgefuzz
