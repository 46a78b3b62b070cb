#include "supervisor/shards/shard_archive.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/tar.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kResultsFolder = "results";
constexpr std::string_view kCorpusFolder = "corpus";
// Of a result folder, beside its corpus.
constexpr std::array kResultParts = {"report.json", "index.html", "summary.md", "junit.xml",
                                     "findings"};

// Gives the number copied. With `filter`, only those that it has too.
size_t CopyEntries(const Corpus& from, const fs::path& to, const std::optional<Corpus>& filter) {
  fs::create_directories(to);
  size_t copied = 0;
  for (const fs::path& entry : from.Entries()) {
    ThrowIfInterrupted();
    if (filter && !fs::exists(filter->folder() / entry.filename())) continue;
    std::error_code error;
    copied += fs::copy_file(entry, to / entry.filename(), error) ? 1 : 0;
    // Another run may be pruning the corpus.
    if (error && fs::exists(entry)) {
      throw HarnessError(fmt::format("cannot copy {}: {}", entry.string(), error.message()));
    }
  }
  return copied;
}

void CopyResult(const fs::path& from, const fs::path& to, const std::optional<Corpus>& working) {
  if (!fs::exists(from / "report.json")) {
    Note(fmt::format("warning: {} has no report.json, so `merge` will count it as missing",
                     from.string()));
  }
  CopyEntries(Corpus(from / kCorpusFolder), to / kCorpusFolder, working);
  for (const char* part : kResultParts) {
    if (!fs::exists(from / part)) continue;
    fs::copy(from / part, to / part, fs::copy_options::recursive | fs::copy_options::skip_symlinks);
  }
}

}  // namespace

void PackShard(const std::vector<std::string>& results, const std::optional<Corpus>& working,
               const fs::path& archive) {
  CheckOutputFile(archive);
  std::set<fs::path> seen;
  for (const std::string& result : results) {
    if (!fs::is_directory(result)) throw InputError("there is no folder " + result);
    if (!seen.insert(fs::canonical(result)).second) throw InputError(result + " is named twice");
  }

  const ScratchFolder staging;
  for (const std::string& result : results) {
    fs::path destination = staging.path() / kResultsFolder / fs::canonical(result).filename();
    while (fs::exists(destination)) destination += "+";
    CopyResult(result, destination, working);
  }
  std::string packed = Counted(results.size(), "result");
  if (working) {
    const size_t entries = CopyEntries(*working, staging.path() / kCorpusFolder, std::nullopt);
    if (entries == 0) Note(fmt::format("warning: {} has no entries", working->folder().string()));
    packed += " and " + Counted(entries, "entry", "entries");
  }
  PackFolder(staging.path(), archive);
  Print(fmt::format("packed {} into {}", packed, archive.string()));
}

UnpackedShard::UnpackedShard(const fs::path& archive) {
  UnpackFolder(archive, folder_.path());
  std::error_code absent;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder_.path() / kResultsFolder, absent)) {
    if (entry.is_directory()) results_.push_back(entry.path());
  }
  if (results_.empty()) {
    throw InputError(archive.string() + " holds no results, so `pack` did not make it");
  }
  std::ranges::sort(results_);
}

Corpus UnpackedShard::corpus() const { return Corpus(folder_.path() / kCorpusFolder); }

}  // namespace bridgefuzz
