#ifndef SUPERVISOR_SESSION_LOCATIONS_H_
#define SUPERVISOR_SESSION_LOCATIONS_H_

// Where the commands that we print are to be typed, and how they name things from there. Those on
// the terminal work from the working directory, and those in a report from its Home.

#include <filesystem>
#include <string>
#include <vector>

#include "reports/description.h"

namespace bridgefuzz {

// The project's folder, or else the root of bridgefuzz. `environment` is that of the report.
Home HomeOf(const Environment& environment);

// `results` is the result folder, or empty.
Location TypedLocation(const std::filesystem::path& results, const Environment& environment);
// A CI run's results are unpacked in the home folder, so paths are relative wherever they can be.
Location StoredLocation(const std::filesystem::path& results, const Environment& environment);

// Makes the arguments of a finding, which work from the folder `from`, work from `to`.
void MoveArguments(std::vector<std::string>& arguments, const std::filesystem::path& from,
                   const std::filesystem::path& to);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_LOCATIONS_H_
