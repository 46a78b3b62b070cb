#ifndef SUPERVISOR_BUILD_PROJECT_FLAGS_H_
#define SUPERVISOR_BUILD_PROJECT_FLAGS_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "project/project.h"

namespace bridgefuzz {

// What the CMake build in `tree` gives every project for a step, "compile" or "link".
std::vector<std::string> ArgumentsFor(std::string_view step, const std::filesystem::path& tree);

// A folder beside the toolchain, for what is derived from a project and can be made again.
std::filesystem::path CacheOf(const Project& project);

inline bool IsObjectiveC(const std::filesystem::path& source) {
  return source.extension() == ".m" || source.extension() == ".mm";
}

// The compiler and its flags for each file of a project. They are run in the project's folder.
class CompileCommands {
 public:
  CompileCommands(const Project& project, const std::filesystem::path& tree);

  std::vector<std::string> ForSource(const std::filesystem::path& source) const;
  // It names no language.
  std::vector<std::string> ForHeaders() const;

  bool UsesArc(const std::filesystem::path& source) const;

 private:
  std::vector<std::string> flags_;
  std::vector<std::filesystem::path> without_arc_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_BUILD_PROJECT_FLAGS_H_
