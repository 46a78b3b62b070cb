#include "fuzzers/case/generator.h"

#include <vector>

#include "fuzzers/case/line_generator.h"
#include "fuzzers/case/random.h"

namespace bridgefuzz {
namespace {

// A race needs one state, one pair of lines and one schedule, so it takes very many tries. A group
// is cheap and a collection is not, so many objects get a past each, and share one collection.
void WriteCrowd(Case& generated, size_t crowd, LineGenerator& generator, Random& random) {
  std::vector<Operation>& lines = generated.operations;
  std::vector<NameId> subjects;
  while (subjects.size() < crowd && generator.Append({.creates = true})) {
    const NameId subject = subjects.emplace_back(lines.back().arguments[0]);
    if (lines.back().spec().arguments[0].effect != Effect::kHolds) {
      generator.Append({.subject = subject, .effect = Effect::kHolds});
    } else if (!random.OneIn(3)) {
      generator.Append({.subject = subject, .effect = Effect::kRetains});
    }
    for (size_t i = random.Below(5); i > 0; --i) {
      generator.Append({.trait = Trait::kConcurrent,
                        .subject = subject,
                        .effect = Effect::kNothing,
                        .evenly = true});
    }
    if (random.OneIn(2)) generator.Append({.subject = subject, .evenly = true});
    if (!random.OneIn(3)) generator.Append({.subject = subject, .effect = Effect::kDrops});
  }
  generator.Append({.trait = Trait::kCollects});
  for (int round = 0; round < 2; ++round) {
    for (const NameId subject : subjects) {
      if (!generator.Append({.trait = Trait::kConcurrent, .subject = subject, .evenly = true}))
        continue;
      const size_t first = lines.size() - 1;
      do {
        generator.AddRival(first, true);
      } while (random.OneIn(8));
    }
  }
}

}  // namespace

Case GenerateCase(const CaseSpace& space, uint64_t seed) {
  Random random(seed);
  Case generated;
  const size_t spread = random.OneIn(8) ? 48 : 16;
  const size_t count = 5 + random.Below(spread);
  LineGenerator generator(generated, space, random);
  if (space.crowd > 0) {
    WriteCrowd(generated, space.crowd, generator, random);
  } else {
    generator.Insert(0, count);
  }
  FitToSpace(generated, space);
  return generated;
}

}  // namespace bridgefuzz
