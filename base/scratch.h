#ifndef BASE_SCRATCH_H_
#define BASE_SCRATCH_H_

#include <filesystem>

namespace bridgefuzz {

// An empty folder that goes when this does. What a killed run leaves, a later run removes.
class ScratchFolder {
 public:
  // Where they are made, in place of the system's temporary folder. Call it before the first.
  static void SetParent(const std::filesystem::path& parent);

  // Whether the path leads into one.
  static bool Holds(const std::filesystem::path& path);

  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_;  // Held while the folder is in use.
};

}  // namespace bridgefuzz

#endif  // BASE_SCRATCH_H_
