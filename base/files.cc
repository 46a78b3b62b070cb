#include "base/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/errors.h"
#include "base/scratch.h"
#include "base/text.h"

namespace bridgefuzz {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void FailToRead(const fs::path& path, int error, const std::string& message) {
  constexpr std::array kFaultsOfTheMachine = {EIO, EMFILE, ENFILE, ENOMEM, ESTALE};
  if (ScratchFolder::Holds(path) || std::ranges::count(kFaultsOfTheMachine, error) > 0) {
    throw HarnessError(message);
  }
  throw InputError(message);
}

// Any part of `folder` that is missing will be made.
void CheckWritable(fs::path folder, const fs::path& output) {
  std::error_code ignored;
  while (!fs::exists(fs::symlink_status(folder, ignored))) folder = folder.parent_path();
  if (!fs::is_directory(folder, ignored) || access(folder.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write to {}: {} is not a writable folder", output.string(),
                                 folder.string()));
  }
}

}  // namespace

std::string ReadFile(const fs::path& path, size_t limit) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string contents;
  std::array<char, 16384> chunk;
  while (file && !std::ferror(file.get()) && !std::feof(file.get())) {
    contents.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (contents.size() > limit) {
      FailToRead(
          path, EFBIG,
          fmt::format("{} is larger than the limit of {} bytes", path.string(), Thousands(limit)));
    }
  }
  if (!file || std::ferror(file.get())) {
    const int error = errno;
    FailToRead(path, error, fmt::format("cannot read {}: {}", path.string(), std::strerror(error)));
  }
  return contents;
}

std::map<std::string, std::string> ReadTree(const fs::path& folder) {
  std::map<std::string, std::string> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_regular_file()) continue;
    files[entry.path().lexically_relative(folder)] = ReadFile(entry.path());
  }
  return files;
}

void WriteFile(const fs::path& path, std::string_view contents) {
  static std::atomic<unsigned> serial = 0;
  std::error_code ignored;  // If there is no folder, opening the file says so.
  fs::create_directories(path.parent_path(), ignored);
  const fs::path partial = path.parent_path() / fmt::format(".{}-{}.partial", getpid(), ++serial);

  FILE* file = std::fopen(partial.c_str(), "wb");
  bool written = file != nullptr;
  if (written) {
    written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
    written = std::fclose(file) == 0 && written;
  }
  if (written && std::rename(partial.c_str(), path.c_str()) == 0) return;
  const std::string reason = std::strerror(errno);
  fs::remove(partial, ignored);
  throw HarnessError(fmt::format("cannot write {}: {}", path.string(), reason));
}

void CopyTree(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::skip_existing);
}

void CheckOutputFile(const fs::path& path) {
  std::error_code ignored;
  // WriteFile() would put a file in the place of a device.
  if (!path.has_filename() || (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored))) {
    throw InputError(fmt::format("cannot write {}: it is not a plain file", path.string()));
  }
  CheckWritable(fs::absolute(path).parent_path(), path);
}

void CheckOutputFolder(const fs::path& path) { CheckWritable(AbsoluteFolder(path), path); }

std::vector<fs::path> FindFiles(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (Lowercase(entry->path().extension().string()) == extension &&
               !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

fs::path AbsoluteFolder(const fs::path& folder) {
  return (fs::absolute(folder) / "").lexically_normal().parent_path();
}

bool IsInside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

fs::path Shorten(const fs::path& path, const fs::path& base) {
  fs::path absolute = fs::absolute(path).lexically_normal();
  if (!IsInside(absolute, base)) return absolute;
  const fs::path relative = absolute.lexically_relative(base);
  // It may become an argument, which must not look like a flag.
  return relative.string().starts_with('-') ? "." / relative : relative;
}

}  // namespace bridgefuzz
