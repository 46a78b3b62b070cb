#ifndef FUZZERS_CASE_GENERATOR_H_
#define FUZZERS_CASE_GENERATOR_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

// What a fuzz target can run. Generated, mutated and crossed cases all stay within it, and all
// pass strict parsing.
struct CaseSpace {
  AreaSet areas = {Area::kCore};
  OptionSet options = {};  // They belong to the process, so every case gets exactly these.
  // If not 0, a generated case is so many objects, each with a short past and then a race.
  size_t racing_objects = 0;
  size_t max_operations = 64;
  size_t max_cost = 20'000;  // In the units of costs.h.
  size_t max_bytes = 4096;   // Of the printed case. With no room for a line, the case is empty.
  CapabilitySet capabilities = CapabilitySet::All();  // Of the bridge that will run the cases.
  std::span<const Opcode> neglected = {};  // Those that have run least. Half the chains are theirs.
};

// Whether every case gets `repeat` blocks. A target with all areas only keeps those of a parent.
constexpr bool IsForScale(AreaSet areas) {
  return areas.Has(Area::kScale) && areas != AreaSet::All();
}

// A short case with few objects. Each seed switches off a random part of the operations.
Case GenerateCase(const CaseSpace& space, uint64_t seed);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_GENERATOR_H_
