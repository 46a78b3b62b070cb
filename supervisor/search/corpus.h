#ifndef SUPERVISOR_SEARCH_CORPUS_H_
#define SUPERVISOR_SEARCH_CORPUS_H_

#include <filesystem>
#include <string_view>
#include <vector>

#include "supervisor/options.h"

namespace bridgefuzz {

// A folder of cases, each named by its contents and written atomically. So any number of runs may
// share one, and it is sound whenever they die. Another process may remove an entry at any time.
class Corpus {
 public:
  // Throws InputError if it is not a folder, or is one of the committed ones.
  explicit Corpus(const std::filesystem::path& folder);

  // The one that --corpus names, or the default.
  static Corpus Working(const Options& options);

  const std::filesystem::path& folder() const { return folder_; }

  // Shortest first: those run fastest, and are the ones to keep.
  std::vector<std::filesystem::path> Entries() const;

  std::filesystem::path PathOf(std::string_view text) const;

  // False if it was there already.
  bool Add(std::string_view text) const;

  // Adds the entries of `other`. One that a user has named, and that both hold, is not added again.
  void AddAll(const Corpus& other) const;

  // Moves an entry that fails to set-aside/, where runs do not look.
  void SetAside(const std::filesystem::path& entry) const;
  size_t CountSetAside() const;

  // Removes what killed runs left half written.
  void Sweep() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_CORPUS_H_
