#ifndef SUPERVISOR_INIT_SOURCE_TREE_H_
#define SUPERVISOR_INIT_SOURCE_TREE_H_

// Sorts the files under some paths by their names and includes alone.

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "project/project.h"

namespace bridgefuzz {

// Its paths are absolute.
class SourceTree {
 public:
  using Files = std::set<std::filesystem::path>;

  // Throws InputError if a path is missing, or is a file of another kind.
  explicit SourceTree(const std::vector<std::string>& paths);

  void LeaveOut(const std::filesystem::path& file, const std::string& reason);

  // The shortest list that a project file can give for those of `sources` or `public_headers` in
  // `files`: a folder stands for its files where it has no others of the kind. One that holds
  // `project_folder` never does, since results and a copy of bridgefuzz may come into it.
  std::vector<std::filesystem::path> Abbreviate(const Files& files,
                                                const std::filesystem::path& project_folder) const;

  Files sources;
  Files public_headers;
  Files other_headers;
  Files prefix_headers;
  std::vector<LeftOut> left_out;

 private:
  void AddFolder(const std::filesystem::path& folder, const std::filesystem::path& root);
  // A file that was named is its own root.
  void AddFile(const std::filesystem::path& file, const std::filesystem::path& root);
  void ChoosePublicHeaders();

  std::vector<std::filesystem::path> roots_;
  Files published_;  // Named one by one, or in a folder that is for public headers.
  bool has_public_folder_ = false;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_INIT_SOURCE_TREE_H_
