#ifndef BASE_FILES_H_
#define BASE_FILES_H_

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bridgefuzz {

// Throws InputError if the file cannot be read or is longer than `limit`. It is a HarnessError if
// the file is in a scratch folder, and so our own, or if the machine is at fault.
std::string ReadFile(const std::filesystem::path& path, size_t limit = size_t{256} << 20);

// The plain files under `folder`, by their paths from it. None if there is no such folder.
std::map<std::string, std::string> ReadTree(const std::filesystem::path& folder);

// Makes the folder if need be. Readers see the old file or the whole new one, whatever happens to
// this process or the disk's free space. Throws HarnessError.
void WriteFile(const std::filesystem::path& path, std::string_view contents);

// Copies a file or a folder to the path `to`, making its folder if need be and replacing nothing.
void CopyTree(const std::filesystem::path& from, const std::filesystem::path& to);

// Each throws InputError if no such thing can be written there. For a command to call before its
// long work.
void CheckOutputFile(const std::filesystem::path& path);
void CheckOutputFolder(const std::filesystem::path& path);

// The files under `folder` that have the extension, sorted, without hidden ones.
std::vector<std::filesystem::path> FindFiles(const std::filesystem::path& folder,
                                             std::string_view extension);

// Without `.`, `..` or a slash at its end.
std::filesystem::path AbsoluteFolder(const std::filesystem::path& folder);

// Both must be absolute.
bool IsInside(const std::filesystem::path& path, const std::filesystem::path& folder);

// Relative to `base` if it is inside, and otherwise absolute.
std::filesystem::path Shorten(const std::filesystem::path& path,
                              const std::filesystem::path& base = std::filesystem::current_path());

}  // namespace bridgefuzz

#endif  // BASE_FILES_H_
