#ifndef SUPERVISOR_BUILD_BUILD_TREES_H_
#define SUPERVISOR_BUILD_BUILD_TREES_H_

// The files project-*.txt of a CMake build tree say how to build a project. Their arguments name
// files of the checkout and of the pinned environments by absolute paths, so an archive keeps them
// with marks in place of those two roots.

#include <filesystem>
#include <string>

namespace bridgefuzz {

// build/`tree`. For an archive it is a stand-in that lasts as long as this process, with bin/ and
// with those files as they must be on this machine. Throws HarnessError. Any thread may call it.
std::filesystem::path BuildTree(const std::string& tree);

// Copies those of build/`tree` into the archive that is staged in `staged`, with all that they
// name in the checkout. Throws HarnessError if one names something that is not there.
void StageProjectFlags(const std::string& tree, const std::filesystem::path& staged);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_BUILD_TREES_H_
