#include "supervisor/search/backlog.h"

#include <algorithm>
#include <utility>

#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"
#include "supervisor/session/case_files.h"

namespace bridgefuzz {
namespace {

constexpr size_t kMostMalformedWarnings = 5;
// Starting a process costs about as much as a few dozen cases.
constexpr size_t kCasesWorthAProcess = 100;

}  // namespace

Backlog::Backlog(Session& session, std::vector<std::filesystem::path> paths,
                 std::vector<Configuration> configurations, Filter filter)
    : session_(session),
      paths_(std::move(paths)),
      configurations_(std::move(configurations)),
      filter_(std::move(filter)) {}

std::optional<Backlog::Entry> Backlog::Take() {
  const std::scoped_lock lock(mutex_);
  while (ready_.empty() && next_path_ < paths_.size()) {
    ThrowIfInterrupted();
    std::optional<Entry> entry = Read(paths_[next_path_++]);
    if (!entry) continue;
    if (entry->input.options.empty()) return entry;
    auto queue = std::ranges::find_if(held_back_, [&entry](const std::deque<Entry>& each) {
      return each[0].input.options == entry->input.options &&
             each[0].configurations[0].variant == entry->configurations[0].variant;
    });
    if (queue == held_back_.end()) queue = held_back_.emplace(queue);
    queue->push_back(*std::move(entry));
    if (queue->size() < kCasesWorthAProcess) continue;
    ready_ = std::move(*queue);
    held_back_.erase(queue);
  }
  if (ready_.empty() && !held_back_.empty()) {
    ready_ = std::move(held_back_.back());
    held_back_.pop_back();
  }
  if (ready_.empty()) return std::nullopt;
  Entry entry = std::move(ready_.front());
  ready_.pop_front();
  return entry;
}

std::optional<Backlog::Entry> Backlog::Read(const std::filesystem::path& path) {
  ParseResult result = ReadCase(path, Strictness::kStrict);
  if (!result.parsed) {
    // Another run may have pruned it.
    if (std::filesystem::exists(path) && ++malformed_ <= kMostMalformedWarnings) {
      session_.AddWarning("a corpus entry was left out: " + result.error.ToString());
    }
    return std::nullopt;
  }
  Entry entry{path, *std::move(result.parsed), {}};
  if (filter_ && !filter_(entry.input)) return std::nullopt;
  for (const Configuration& configuration : configurations_) {
    // Printed with its columns aligned, a case may outgrow what a worker accepts.
    if (Allows(entry.input, configuration) &&
        PrintCase(configuration.Pin(entry.input)).size() <= kMaxCaseBytes) {
      entry.configurations.push_back(configuration);
    }
  }
  return entry.configurations.empty() ? std::nullopt : std::optional(std::move(entry));
}

}  // namespace bridgefuzz
