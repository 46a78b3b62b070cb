#include "fuzzers/case/generator.h"

#include "fuzzers/case/line_generator.h"
#include "fuzzers/case/random.h"

namespace bridgefuzz {

Case GenerateCase(const CaseSpace& space, uint64_t seed) {
  Random random(seed);
  Case generated;
  const size_t spread = random.OneIn(8) ? 48 : 16;
  const size_t count = 5 + random.Below(spread);
  LineGenerator(generated, space, random).Insert(0, count);
  FitToSpace(generated, space);
  return generated;
}

}  // namespace bridgefuzz
