#ifndef SUPERVISOR_SUITES_STRESS_SUITE_H_
#define SUPERVISOR_SUITES_STRESS_SUITE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Each operand is the name of a scenario in stress/scenarios, or for an outside bridge in
// stress/external, or a file. None means all of those. Throws InputError for any other.
std::vector<std::filesystem::path> FindScenarios(const std::vector<std::string>& operands,
                                                 const Variant& variant);

// Shares `seconds` between the scenarios and the configurations. They run one at a time, so that
// their threads have every core.
void RunStress(Session& session, const std::vector<std::filesystem::path>& scenarios,
               const std::vector<Configuration>& configurations, double seconds);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_STRESS_SUITE_H_
