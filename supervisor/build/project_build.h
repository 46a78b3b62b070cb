#ifndef SUPERVISOR_BUILD_PROJECT_BUILD_H_
#define SUPERVISOR_BUILD_PROJECT_BUILD_H_

// What a worker needs of the current project.

#include <filesystem>

#include "base/process.h"

namespace bridgefuzz {

// The CMake target that BuildProject() needs, if the project has native sources.
inline constexpr char kProjectHooks[] = "dispatch_hooks";

// Fills `folder` with a copy of the project file, its suppressions and its native code, which is
// compiled as the CMake build in `tree` says. Throws InputError if that code does not compile.
void BuildProject(const std::filesystem::path& tree, const std::filesystem::path& folder,
                  unsigned jobs);

// Has the process use what is in `folder`.
void AttachProject(const std::filesystem::path& folder, Launch& launch);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_PROJECT_BUILD_H_
