#ifndef FUZZERS_TARGETS_SUBJECT_H_
#define FUZZERS_TARGETS_SUBJECT_H_

// The bridge that a worker's binary tests. builtin_subject.cc and external_subject.cc each define
// it.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bridges/bridge.h"

namespace bridgefuzz::subject {

// First of all, with the command line.
void Load(std::span<char*> arguments);

std::vector<Mode> Modes();
// Empty if the engine is not in this process.
std::string EngineVersion();

// Once. The process then runs only cases with those options.
std::unique_ptr<Bridge> Start(OptionSet options);

// The edge counters of this process that belong to the code under test.
std::vector<std::span<const uint8_t>> EdgeCounters();

// Exits with 2 if a class, method or script of the project is amiss.
void CheckProject();

}  // namespace bridgefuzz::subject

#endif  // FUZZERS_TARGETS_SUBJECT_H_
