#ifndef SUPERVISOR_SEARCH_FEED_H_
#define SUPERVISOR_SEARCH_FEED_H_

#include <cstddef>
#include <deque>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/targets.h"
#include "supervisor/search/corpus.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// Assertions aside.
bool CanGenerate(const TargetSpec& target, const Case& input);

// The cases that a campaign's workers start from, and the ones that they add. Files are read only
// when a worker is ready for them, so a campaign starts at once whatever the size of its corpus.
// A case belongs to the first target that can generate all of it. Any thread may use this.
class Feed {
 public:
  struct Delivery {
    size_t entry;
    std::string text;  // Names one mode.
  };

  // One worker process's place in the feed.
  struct Cursor {
    const TargetSpec* target = nullptr;
    std::vector<Mode> modes = {};
    std::string engine = {};
    size_t start = 0;  // Where in the first entries it begins. It wraps around.
    size_t first_taken = 0;
    size_t added_taken = 0;
  };

  Feed(Session& session, std::vector<const TargetSpec*> targets);

  // About `count` cases: first what other workers have added, then the corpus.
  std::vector<Delivery> Take(Cursor& cursor, size_t count);

  void MarkLoaded(size_t entry);
  // It is never delivered again. One of the working corpus is set aside.
  void MarkFailing(size_t entry);

  // Saves a case that `finder`'s libFuzzer has kept, unless it came from this feed.
  void Add(const std::string& text, const Cursor& finder);

  CorpusTally tally() const;

 private:
  struct Entry {
    std::string path;
    bool working = false;  // It was in the working corpus as the run began.
    bool usable = true;
    bool loaded = false;
    const TargetSpec* home = nullptr;  // Once it has been read.
    const Cursor* finder = nullptr;
  };

  void ListEntries();
  void Deliver(size_t index, const Cursor& cursor, std::vector<Delivery>& deliveries);

  Session& session_;
  const std::vector<const TargetSpec*> targets_;
  std::optional<Corpus> working_;  // A run with planted faults has none, unless it is given one.
  const Corpus added_;

  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  size_t first_count_ = 0;           // The entries after these were added by this run.
  std::unordered_set<size_t> seen_;  // Hashes of what was delivered or added.
  size_t malformed_ = 0;
  CorpusTally tally_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_FEED_H_
