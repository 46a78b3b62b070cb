#ifndef SUPERVISOR_BUILD_OUTSIDE_LAUNCH_H_
#define SUPERVISOR_BUILD_OUTSIDE_LAUNCH_H_

#include <filesystem>
#include <string>

#include "bridges/external/launch_plan.h"
#include "supervisor/build/outside_bridges.h"

namespace bridgefuzz {

// The CMake target of the fixture library that the bridge loads. Empty if its program links one.
std::string FixtureTargetOf(const OutsideBridge& bridge);

struct PlanInputs {
  std::string sanitizer;
  std::filesystem::path tools;  // The folder that has the fixture library.
  std::filesystem::path host;   // bridge_host, for `self`.
  std::filesystem::path agent;  // To write.
  bool may_build;
};

// Builds the bridge if it has a builder, and writes its agent. Throws InputError if the builder
// finds no such version or source, and HarnessError if it fails.
LaunchPlan PlanLaunch(const OutsideBridge& bridge, const PlanInputs& inputs);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_OUTSIDE_LAUNCH_H_
