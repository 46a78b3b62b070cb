#include "fuzzers/case/generator.h"

#include <vector>

#include "fuzzers/case/line_generator.h"
#include "fuzzers/case/random.h"
#include "fuzzers/case/scaling.h"

namespace bridgefuzz {
namespace {

// A race needs one state, one pair of lines and one schedule, so it takes very many tries. A group
// is cheap and a collection is not, so many objects get a past each, and share one collection.
void WriteRaces(Case& generated, size_t racing_objects, LineGenerator& generator, Random& random) {
  const std::vector<Operation>& lines = generated.operations;
  std::vector<NameId> subjects;
  while (subjects.size() < racing_objects &&
         generator.Append({.trait = Trait::kNestable, .creates = true})) {
    const NameId subject = subjects.emplace_back(lines.back().arguments[0]);
    if (lines.back().spec().arguments[0].effect != Effect::kHolds) {
      generator.Append({.subject = subject, .effect = Effect::kHolds});
    } else if (!random.OneIn(3)) {
      generator.Append({.subject = subject, .effect = Effect::kRetains});
    }
    // What can only follow another operation would otherwise seldom get to race.
    for (const OperationSpec& spec : AllOperations()) {
      if (!spec.follows || !spec.traits.Has(Trait::kConcurrent) || random.OneIn(2)) continue;
      generator.Append({.opcode = spec.follows, .subject = subject, .evenly = true});
    }
    for (size_t i = random.Below(3); i > 0; --i) {
      generator.Append({.trait = Trait::kConcurrent,
                        .subject = subject,
                        .effect = Effect::kNothing,
                        .evenly = true});
    }
    if (random.OneIn(2)) generator.Append({.subject = subject, .evenly = true});
    if (!random.OneIn(3)) generator.Append({.subject = subject, .effect = Effect::kDrops});
  }
  generator.Append({.trait = Trait::kCollects, .evenly = true});
  for (int round = 0; round < 2; ++round) {
    for (const NameId subject : subjects) {
      const LineFilter any = {.trait = Trait::kConcurrent, .subject = subject, .evenly = true};
      // A lifetime is most at risk where it may end.
      const LineFilter release = {.opcode = Opcode::kRelease, .subject = subject, .evenly = true};
      if ((random.OneIn(2) || !generator.Append(release)) && !generator.Append(any)) continue;
      const size_t first = lines.size() - 1;
      do {
        generator.AddRival(first, true);
      } while (random.OneIn(8));
    }
  }
}

// Starting a runtime costs even more, so the same goes for races between runtimes.
void WriteRuntimeRaces(Case& generated, size_t racing_objects, LineGenerator& generator,
                       Random& random) {
  const auto race = [&](const LineFilter& filter) {
    if (generator.Append(filter)) generator.AddRival(generated.operations.size() - 1, true);
  };
  do {
    generator.Append(
        {.opcode = random.OneIn(3) ? Opcode::kStartWorker : Opcode::kStartRuntime, .evenly = true});
  } while (random.OneIn(4));
  WriteRaces(generated, racing_objects, generator, random);
  for (size_t i = 0; i < 3 * racing_objects; ++i) {
    race({.trait = Trait::kConcurrent, .without = Trait::kTearsDown, .evenly = true});
  }
  do {
    race({.trait = Trait::kTearsDown, .evenly = true});
  } while (random.OneIn(2));
}

Case DrawCase(const CaseSpace& space, Random& random) {
  if (IsForScale(space.areas)) return GenerateLargeCase(space, random);
  Case generated;
  size_t count = 5 + random.Below(random.OneIn(8) ? 48 : 16);
  // Starting a runtime costs as much as hundreds of lines, so it should serve more of them.
  if (space.areas.Has(Area::kRuntimes)) count *= 1 + random.Below(3);
  LineGenerator generator(generated, space, random);
  if (space.racing_objects > 0 && space.areas.Has(Area::kRuntimes)) {
    WriteRuntimeRaces(generated, space.racing_objects, generator, random);
  } else if (space.racing_objects > 0) {
    WriteRaces(generated, space.racing_objects, generator, random);
  } else {
    // There is time for few such cases, so half of them are all chains, which try more operations.
    if (space.areas.Has(Area::kRuntimes) && random.OneIn(2)) {
      generator.FillWithChains(space.max_operations * 3 / 4);  // The rest is for its ending.
    } else {
      generator.Insert(0, count);
    }
    // In a pack collections follow, and then the closing looks at what has survived them.
    if (random.OneIn(2)) generator.DropVariables();
    // The closing ends the other runtimes first, so its own releases never meet one that is alive.
    if (space.areas.Has(Area::kRuntimes) && random.OneIn(2)) generator.ReleaseOwnerships();
  }
  FitToSpace(generated, space);
  return generated;
}

}  // namespace

Case GenerateCase(const CaseSpace& space, uint64_t seed) {
  constexpr int kAttempts = 8;
  Random random(seed);
  Case generated;
  // Each line of a short case can miss, and a run costs far more than a draw.
  for (int attempt = 0; attempt < kAttempts && generated.operations.empty(); ++attempt)
    generated = DrawCase(space, random);
  return generated;
}

}  // namespace bridgefuzz
