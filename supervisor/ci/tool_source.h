#ifndef SUPERVISOR_CI_TOOL_SOURCE_H_
#define SUPERVISOR_CI_TOOL_SOURCE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace bridgefuzz {

// Where a user's workflow gets bridgefuzz.
struct ToolSource {
  enum class Kind : uint8_t { kGit, kArchiveUrl, kArchiveFile, kUnpackedArchive };

  Kind kind = Kind::kGit;
  std::string place = {};   // A URL, or a path that is absolute or starts at their repository.
  std::string commit = {};  // For git. It may also be a branch or a tag.
  std::string system = {};  // An archive's, as OperatingSystem() names it.
  std::vector<std::string> warnings = {};  // Why a runner may not be able to get it.
};

// `given` is the value of --source. If it is empty, this is the source of the running bridgefuzz.
// Throws InputError.
ToolSource ChooseToolSource(const std::string& given, const std::filesystem::path& repository);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_CI_TOOL_SOURCE_H_
