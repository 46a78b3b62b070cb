#include "base/scratch.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "base/errors.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "bridgefuzz-scratch-";

int TryLock(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY | O_NOFOLLOW);
  if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
  close(descriptor);
  return -1;
}

// A young folder may be about to get its lock.
void RemoveAbandoned(const fs::path& parent) {
  std::error_code ignored;
  const auto old = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().string().starts_with(kPrefix)) continue;
    if (entry.last_write_time(ignored) > old) continue;
    if (const int lock = TryLock(entry.path()); lock >= 0) {
      fs::remove_all(entry.path(), ignored);
      close(lock);
    }
  }
}

fs::path& Parent() {
  static fs::path parent;
  return parent;
}

}  // namespace

void ScratchFolder::SetParent(const fs::path& parent) { Parent() = parent; }

bool ScratchFolder::Holds(const fs::path& path) {
  return path.native().find(kPrefix) != std::string::npos;
}

ScratchFolder::ScratchFolder() {
  const fs::path parent = Parent().empty() ? fs::temp_directory_path() : Parent();
  static std::once_flag cleaned;
  std::call_once(cleaned, [&parent] {
    std::error_code ignored;  // If there is no such folder, mkdtemp() says so.
    fs::create_directories(parent, ignored);
    RemoveAbandoned(parent);
  });
  std::string name = (parent / kPrefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw HarnessError(
        fmt::format("cannot make a folder in {}: {}", parent.string(), std::strerror(errno)));
  }
  path_ = name;
  lock_ = TryLock(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (lock_ >= 0) close(lock_);
}

}  // namespace bridgefuzz
