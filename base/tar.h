#ifndef BASE_TAR_H_
#define BASE_TAR_H_

// Archives in .tar.gz form, by way of the system's tar, be it GNU's or BSD's.

#include <filesystem>

namespace bridgefuzz {

// Packs what is in `folder`. The archive appears whole or not at all. Throws HarnessError.
void PackFolder(const std::filesystem::path& folder, const std::filesystem::path& archive);

// Unpacks into `folder`, which must be empty. Throws InputError if the archive is missing or
// damaged, or holds anything but plain files and folders. `folder` may then hold a part of it.
void UnpackFolder(const std::filesystem::path& archive, const std::filesystem::path& folder);

}  // namespace bridgefuzz

#endif  // BASE_TAR_H_
