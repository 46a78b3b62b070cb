#ifndef FUZZERS_MODEL_SUMMARY_H_
#define FUZZERS_MODEL_SUMMARY_H_

// The state of one name in brief: for a timeline, and as feedback to the fuzzer.

#include <cstdint>

#include "fuzzers/case/outcome.h"
#include "fuzzers/model/world.h"

namespace bridgefuzz {

// Its wrapper is the one in `runtime`, or else in the first runtime that has one.
ObjectStatus StatusOf(const World& world, NameId name, RuntimeId runtime);

Prediction PredictionOf(const World& world, NameId name);

// Equal for states in which the bridge should behave alike.
uint32_t AbstractState(const World& world, NameId name, RuntimeId runtime);

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_SUMMARY_H_
