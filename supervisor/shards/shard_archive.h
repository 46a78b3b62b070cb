#ifndef SUPERVISOR_SHARDS_SHARD_ARCHIVE_H_
#define SUPERVISOR_SHARDS_SHARD_ARCHIVE_H_

// One file that takes what a machine did to the machine that merges. It is a .tar.gz of:
//
//   results/NAME/   each result folder
//   corpus/         the entries of the machine's working corpus, if that was packed

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/scratch.h"
#include "supervisor/search/corpus.h"

namespace bridgefuzz {

// With a working corpus, an entry that a result added is left out if the corpus no longer has it.
// Throws InputError, and writes nothing, if a result is not a folder.
void PackShard(const std::vector<std::string>& results, const std::optional<Corpus>& working,
               const std::filesystem::path& archive);

// An archive's contents, on disk for as long as this lives.
class UnpackedShard {
 public:
  // Throws InputError if the archive is missing, damaged, or not one of PackShard()'s.
  explicit UnpackedShard(const std::filesystem::path& archive);

  const std::vector<std::filesystem::path>& results() const { return results_; }
  Corpus corpus() const;

 private:
  ScratchFolder folder_;
  std::vector<std::filesystem::path> results_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SHARDS_SHARD_ARCHIVE_H_
