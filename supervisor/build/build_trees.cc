#include "supervisor/build/build_trees.h"

#include <fmt/format.h>

#include <mutex>
#include <vector>

#include "base/errors.h"
#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kArchiveMark = "{archive}/";
// An environment has the same name in every cache, as that comes from its pins.
constexpr std::string_view kCacheMark = "{cache}/";

std::vector<fs::path> FlagFiles(const fs::path& tree) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(tree)) {
    if (file.filename().string().starts_with("project-") && file.extension() == ".txt")
      files.push_back(file);
  }
  return files;
}

std::string CacheFolder() { return Toolchain().parent_path() / ""; }

// Copies a file or folder of the checkout, and gives its path in the archive.
fs::path StageNamed(const fs::path& path, const fs::path& staged) {
  const fs::path build = Root() / "build";
  if (!fs::exists(path) || IsInside(build, path)) {
    throw HarnessError(
        fmt::format("an archive cannot hold {}, which a project's flags name", path.string()));
  }
  const bool built = IsInside(path, build);
  const fs::path place =
      built ? "prebuilt" / path.lexically_relative(build) : path.lexically_relative(Root());
  // The workers and their libraries are there already, and the rest of bin/ is not wanted.
  if (!built || path.filename() != "bin") CopyTree(path, staged / place);
  return place;
}

std::string StageArgument(std::string_view given, const fs::path& staged) {
  std::string argument = ReplaceAll(std::string(given), CacheFolder(), kCacheMark);
  const std::string root = Root();
  for (size_t at = 0; (at = argument.find(root, at)) != std::string::npos;) {
    const size_t end =
        argument.starts_with("-Wl,") ? argument.find(',', at + root.size()) : std::string::npos;
    const fs::path path = fs::path(argument.substr(at, end - at)).lexically_normal();
    const std::string marked = fmt::format("{}{}", kArchiveMark, StageNamed(path, staged).string());
    argument.replace(at, end - at, marked);
    at += marked.size();
  }
  return argument;
}

}  // namespace

void StageProjectFlags(const std::string& tree, const fs::path& staged) {
  for (const fs::path& file : FlagFiles(Root() / "build" / tree)) {
    const std::string text = ReadFile(file);
    std::string marked;
    for (const std::string_view line : Lines(text)) marked += StageArgument(line, staged) + "\n";
    WriteFile(staged / "prebuilt" / tree / file.filename(), marked);
  }
}

fs::path BuildTree(const std::string& tree) {
  if (!IsArchive()) return Root() / "build" / tree;
  static std::mutex mutex;
  static const ScratchFolder stand_ins;
  const std::scoped_lock lock(mutex);
  fs::path folder = stand_ins.path() / tree;
  if (fs::is_symlink(folder / "bin")) return folder;
  const fs::path archived = Root() / "prebuilt" / tree;
  for (const fs::path& file : FlagFiles(archived)) {
    const std::string text = ReplaceAll(ReadFile(file), kCacheMark, CacheFolder());
    WriteFile(folder / file.filename(), ReplaceAll(text, kArchiveMark, (Root() / "").string()));
  }
  fs::create_directories(folder);
  fs::create_directory_symlink(archived / "bin", folder / "bin");
  return folder;
}

}  // namespace bridgefuzz
