#include "supervisor/search/corpus.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "supervisor/build/outside_bridges.h"
#include "supervisor/project_file.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {

namespace fs = std::filesystem;

Corpus::Corpus(const fs::path& folder) : folder_(fs::absolute(folder)) {
  RefuseCommittedFolder(folder_, "--corpus");
  if (fs::exists(folder_) && !fs::is_directory(folder_)) {
    throw InputError("--corpus: " + folder.string() + " is not a folder");
  }
}

Corpus Corpus::Working(const Options& options) {
  if (!options.corpus.empty()) return Corpus(options.corpus);
  fs::path folder = CurrentProject().exists() ? CurrentProject().corpus : OutFolder() / "corpus";
  // Bridges keep cases for different features, and set different ones aside.
  if (const OutsideBridge* bridge = FindBridge(options.bridge)) {
    folder = (folder / "").parent_path().concat("-" + bridge->spec.name);
  }
  return Corpus(folder);
}

std::vector<fs::path> Corpus::Entries() const {
  if (!fs::exists(folder_)) return {};
  std::vector<std::pair<uintmax_t, std::string>> sized;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    std::string name = entry.path().filename();
    std::error_code gone;
    if (name.starts_with('.') || !entry.is_regular_file(gone)) continue;
    const uintmax_t size = entry.file_size(gone);
    if (!gone) sized.emplace_back(size, std::move(name));
  }
  std::ranges::sort(sized);
  std::vector<fs::path> entries;
  for (const auto& [size, name] : sized) entries.push_back(folder_ / name);
  return entries;
}

fs::path Corpus::PathOf(std::string_view text) const {
  return folder_ / (Fingerprint(text) + ".case");
}

bool Corpus::Add(std::string_view text) const {
  const fs::path path = PathOf(text);
  if (fs::exists(path)) return false;
  WriteFile(path, text);
  return true;
}

void Corpus::AddAll(const Corpus& other) const {
  for (const fs::path& entry : other.Entries()) {
    ThrowIfInterrupted();
    const std::string text = ReadFile(entry);
    const fs::path namesake = folder_ / entry.filename();
    if (namesake == PathOf(text) || !fs::is_regular_file(namesake) || ReadFile(namesake) != text) {
      Add(text);
    }
  }
}

void Corpus::SetAside(const fs::path& entry) const {
  const fs::path destination = folder_ / "set-aside" / entry.filename();
  fs::create_directories(destination.parent_path());
  std::error_code error;
  fs::rename(entry, destination, error);
  if (error && fs::exists(entry))
    throw HarnessError("cannot move " + entry.string() + ": " + error.message());
}

size_t Corpus::CountSetAside() const { return Corpus(folder_ / "set-aside").Entries().size(); }

void Corpus::Sweep() const {
  std::error_code ignored;
  const auto old = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') && name.ends_with(".partial") &&
        entry.last_write_time(ignored) < old) {
      fs::remove(entry.path(), ignored);
    }
  }
}

}  // namespace bridgefuzz
