#ifndef SUPERVISOR_INIT_TRIAL_BUILD_H_
#define SUPERVISOR_INIT_TRIAL_BUILD_H_

#include <string>
#include <vector>

#include "project/project.h"
#include "supervisor/init/source_tree.h"

namespace bridgefuzz {

// Compiles the sources to learn what `project` must say of them: which use ARC, and which flags and
// libraries they need. Leaves out of `tree` what cannot be built on this platform, and what needs
// that. Gives a message for each other source that does not compile.
std::vector<std::string> TryBuilding(SourceTree& tree, Project& project, unsigned jobs);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_INIT_TRIAL_BUILD_H_
