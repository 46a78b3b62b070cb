#ifndef SUPERVISOR_PROJECT_FILE_H_
#define SUPERVISOR_PROJECT_FILE_H_

#include <filesystem>

#include "project/project.h"

namespace bridgefuzz {

// Reads the file that --config names, or else the working directory's, if it has one. Throws
// InputError. It is called once, before the command runs.
void OpenProject(const std::filesystem::path& config);

// One that does not exist(), if there is no file.
const Project& CurrentProject();

}  // namespace bridgefuzz

#endif  // SUPERVISOR_PROJECT_FILE_H_
