#ifndef SUPERVISOR_PROJECT_FILE_H_
#define SUPERVISOR_PROJECT_FILE_H_

#include <filesystem>

#include "project/project.h"

namespace bridgefuzz {

// The file that --config names, or else the working directory's. Empty if that has none.
std::filesystem::path FindProjectFile(const std::filesystem::path& config);

// Reads that file, if any. Throws InputError. It is called once, before the command runs.
void OpenProject(const std::filesystem::path& config);

// One that does not exist(), if there is no file.
const Project& CurrentProject();

}  // namespace bridgefuzz

#endif  // SUPERVISOR_PROJECT_FILE_H_
