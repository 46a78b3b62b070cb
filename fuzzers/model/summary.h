#ifndef FUZZERS_MODEL_SUMMARY_H_
#define FUZZERS_MODEL_SUMMARY_H_

// The state of one name in brief: for a timeline, and as feedback to the fuzzer.

#include <cstdint>

#include "fuzzers/case/outcome.h"
#include "fuzzers/model/world.h"

namespace bridgefuzz {

// Its wrapper is the one in `runtime`, or else in the first runtime that has one.
ObjectStatus StatusOf(const World& world, NameId name, RuntimeId runtime);

// Whether the contract leaves the bridge a choice that the next observations may show.
bool HasLatitude(const World& world);

// Equal for states in which the bridge should behave alike.
struct StateSummary {
  // How the bridge keeps the object's JS state while only native code owns it.
  enum class Keeping : uint8_t { kNotAtAll, kByResurrection, kByRooting, kByMirroring };

  Shape shape;
  Keeping keeping;
  bool alive;
  int owners;  // 0, 1, or 2 for more.
  bool held_by_project;
  ObjectStatus::Wrapper wrapper;
  bool home_bound = false;
  bool taken_over = false;  // Its wrapper has just taken over a pending release.
  bool has_facts = false;   // JS properties or weak entries.
};
StateSummary Summarise(const World& world, NameId name, RuntimeId runtime);

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_SUMMARY_H_
