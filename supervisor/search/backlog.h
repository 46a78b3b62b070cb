#ifndef SUPERVISOR_SEARCH_BACKLOG_H_
#define SUPERVISOR_SEARCH_BACKLOG_H_

#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// Saved cases that have yet to run, each in those of some configurations that it allows. Files are
// read only as they are needed, so a run starts at once whatever the size of its corpus. Any thread
// may use it.
class Backlog {
 public:
  struct Entry {
    std::filesystem::path path;
    Case input;
    std::vector<Configuration> configurations;  // Never empty.
  };
  using Filter = std::function<bool(const Case&)>;

  // A file that is no case gets a warning.
  Backlog(Session& session, std::vector<std::filesystem::path> paths,
          std::vector<Configuration> configurations, Filter filter = {});

  // In the order of the paths, but that cases with options wait until enough of them can share a
  // process.
  std::optional<Entry> Take();

 private:
  std::optional<Entry> Read(const std::filesystem::path& path);

  Session& session_;
  const std::vector<std::filesystem::path> paths_;
  const std::vector<Configuration> configurations_;
  const Filter filter_;

  std::mutex mutex_;
  size_t next_path_ = 0;
  size_t malformed_ = 0;
  std::vector<std::deque<Entry>> held_back_;  // Each for one kind of worker.
  std::deque<Entry> ready_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_BACKLOG_H_
