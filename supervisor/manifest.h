#ifndef SUPERVISOR_MANIFEST_H_
#define SUPERVISOR_MANIFEST_H_

// What an archive made by `package` says of itself.

#include <filesystem>
#include <string>
#include <vector>

#include "supervisor/git.h"

namespace bridgefuzz {

struct Manifest {
  // "V8 14 and 10 under asan and tsan"
  std::string Describe() const;

  Revision revision;
  std::string remote;  // Where other machines can fetch that commit, if that is known.
  // It has every worker for each pair of these.
  std::vector<std::string> sanitizers;
  std::vector<std::string> engines;
};

void WriteManifest(const Manifest& manifest, const std::filesystem::path& archive_root);
// Throws HarnessError.
Manifest ReadManifest(const std::filesystem::path& archive_root);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_MANIFEST_H_
