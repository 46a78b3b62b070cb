// A bridge keeps hidden state about each object, such as flags and caches. It goes wrong after a
// long history of one object, which lines drawn one by one seldom write.

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "fuzzers/case/calls.h"
#include "fuzzers/case/line_generator.h"

namespace bridgefuzz {

bool LineGenerator::PutAny(const LineFilter& filter) {
  const std::optional<Operation> operation = DrawOperation(filter);
  if (operation) IsCall(*operation) ? PutCall(*operation) : PutPerhapsInGroup(*operation);
  return operation.has_value();
}

void LineGenerator::Continue(size_t position, NameId subject, size_t count) {
  SketchUpTo(position);
  for (size_t i = 0; i < count; ++i) {
    if (random_.OneIn(8)) {
      LoseAndRegain(subject);
      continue;
    }
    const std::optional<Opcode> earlier =
        position_ > 0 ? std::optional(case_.operations[random_.Below(position_)].opcode)
                      : std::nullopt;
    const auto filters =
        std::to_array<LineFilter>({{.subject = subject, .evenly = true},
                                   {.subject = subject, .evenly = true},
                                   {.subject = subject},
                                   {.subject = subject},
                                   {.subject = subject, .effect = Effect::kReleases},
                                   {.opcode = earlier, .subject = subject, .evenly = true},
                                   {.opcode = Opcode::kGc, .evenly = true},
                                   {.trait = Trait::kTurns},
                                   {}});
    PutAny(random_.Pick(filters));
  }
}

void LineGenerator::LoseAndRegain(NameId subject) {
  if (!sketch_.Satisfies(subject, Need::kOwned) && !random_.OneIn(3))
    PutAny({.subject = subject, .effect = Effect::kRetains, .evenly = random_.OneIn(4)});
  const LineFilter release = {
      .opcode = Opcode::kReleaseCounterpart, .subject = subject, .evenly = true};
  if (!random_.OneIn(3) || !PutAny(release)) {
    if (!PutAny({.subject = subject, .effect = Effect::kDrops})) return;
    PutAny({.opcode = Opcode::kGc, .evenly = true});
  }
  PutAny({.subject = subject, .effect = Effect::kHolds, .evenly = random_.OneIn(2)});
}

void LineGenerator::RepeatLast(size_t count) {
  const std::vector<Operation> span(case_.operations.end() - static_cast<ptrdiff_t>(count),
                                    case_.operations.end());
  SketchUpTo(case_.operations.size());
  std::map<NameId, NameId> copies;
  for (Operation line : span) {
    line.group.reset();
    line.repeat.reset();
    // The same object is to go through it again, so JS or native code only gets hold of it.
    const ArgumentSpec& first = line.spec().arguments[0];
    if (first.kind == ArgumentKind::kNewName) {
      const NameId subject = line.arguments[0];
      if (first.effect == Effect::kHolds || !sketch_.Satisfies(subject, Need::kOwned))
        PutAny({.subject = subject, .effect = first.effect});
      continue;
    }
    ForEachName(line, [&](NameId& id, bool creates) {
      if (creates) {
        copies[id] = static_cast<NameId>(case_.names.size());
        case_.names.push_back({.text = {}, .kind = case_.names[id].kind});
      }
      if (copies.contains(id)) id = copies[id];
    });
    Put(line);
  }
}

void LineGenerator::DropVariables() {
  SketchUpTo(case_.operations.size());
  for (NameId name = 0; name < std::ssize(case_.names); ++name) {
    if (random_.OneIn(4)) continue;
    const LineFilter drop = {.opcode = Opcode::kDrop, .subject = name, .evenly = true};
    if (!Fits(SpecOf(Opcode::kDrop), drop)) continue;
    Operation line{Action{Opcode::kDrop, {name}}};
    Address(line, sketch_.HolderOf(name));
    Put(line);
  }
}

void LineGenerator::ReleaseOwnerships() {
  for (NameId name = 0; name < std::ssize(case_.names); ++name) {
    const LineFilter release = {.opcode = Opcode::kRelease, .subject = name, .evenly = true};
    while (!random_.OneIn(8) && Append(release)) {
    }
  }
}

void LineGenerator::CollectAll() {
  DropVariables();
  do {
    PutAny({.opcode = Opcode::kGc, .evenly = true});
    if (random_.OneIn(2)) PutAny({.trait = Trait::kTurns});
  } while (random_.OneIn(3));
}

}  // namespace bridgefuzz
