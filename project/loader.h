#ifndef PROJECT_LOADER_H_
#define PROJECT_LOADER_H_

// The worker's side of a project.

#include <optional>
#include <string>
#include <string_view>

#include "project/project.h"
#include "project/work.h"
#include "sanitizers/edge_counters.h"

namespace bridgefuzz {

// Each ends the process with exit code 2 if the project is at fault.
//
// The first reads the project that the command line has named, if any, and loads its native code.
// It is called before any case is read. The second follows bridge::Initialize().
const Project& LoadProject();
void DeclareProjectMetadata();
[[noreturn]] void RefuseProject(std::string_view problem);

ProjectWork& TheProjectWork();

// The edge counters of the project's code. Empty if it has none.
sanitizers::Edges ProjectEdges();

// Whether an address is in the project's code.
bool IsProjectCode(const void* address);

}  // namespace bridgefuzz

#endif  // PROJECT_LOADER_H_
