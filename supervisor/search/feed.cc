#include "supervisor/search/feed.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/files.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// Bounds the wait of a worker for which a large corpus has little.
constexpr size_t kMostReadsAtOnce = 2'000;
constexpr size_t kMostMalformedWarnings = 5;
// What another worker has added has just passed there, so it gets a small part of each load.
constexpr size_t kLoadsPerAddition = 8;

}  // namespace

bool CanGenerate(const TargetSpec& target, const Case& input) {
  const auto within = [&target](const Action& action) {
    return target.areas.Has(action.spec().area) || action.spec().traits.Has(Trait::kAssertion);
  };
  return target.options == input.options &&
         std::ranges::all_of(input.operations, [&](const Operation& operation) {
           return within(operation) && (!operation.nested || within(*operation.nested)) &&
                  (!operation.group || target.areas.Has(Area::kThreads));
         });
}

Feed::Feed(Session& session, std::vector<const TargetSpec*> targets)
    : session_(session), targets_(std::move(targets)), added_(session.folder() / "corpus") {
  const Options& options = session.options();
  if (options.faults.empty() || !options.corpus.empty()) working_ = Corpus::Working(options);
  ListEntries();
  if (options.carried && tally_.entries == 0) {
    session.AddWarning("the carried corpus was lost, or this is the first run: it is empty");
  }
}

// Committed and working entries alternate, so that a short run sees some of each.
void Feed::ListEntries() {
  const Options& options = session_.options();
  std::vector<fs::path> working = working_ ? working_->Entries() : std::vector<fs::path>();
  if (const std::optional<Shard> shard = options.shard) {
    std::ranges::stable_partition(working, [&shard](const fs::path& path) {
      return fs::hash_value(path.filename()) % shard->count + 1 ==
             static_cast<size_t>(shard->index);
    });
  }
  const std::vector<fs::path> committed =
      options.no_seeds ? std::vector<fs::path>() : CommittedCases();
  for (size_t i = 0; i < std::max(working.size(), committed.size()); ++i) {
    if (i < working.size()) entries_.push_back({.path = working[i], .working = true});
    if (i < committed.size()) entries_.push_back({.path = committed[i]});
  }
  first_count_ = entries_.size();
  tally_.entries = working.size();
}

std::vector<Feed::Delivery> Feed::Take(Cursor& cursor, size_t count) {
  const std::scoped_lock lock(mutex_);
  std::vector<Delivery> deliveries;
  while (deliveries.size() < count / kLoadsPerAddition &&
         first_count_ + cursor.added_taken < entries_.size()) {
    Deliver(first_count_ + cursor.added_taken++, cursor, deliveries);
  }
  for (size_t reads = 0; deliveries.size() < count && cursor.first_taken < first_count_ &&
                         reads < kMostReadsAtOnce;) {
    const size_t index = (cursor.start + cursor.first_taken++) % first_count_;
    reads += entries_[index].home == nullptr || entries_[index].home == cursor.target;
    Deliver(index, cursor, deliveries);
  }
  return deliveries;
}

void Feed::Deliver(size_t index, const Cursor& cursor, std::vector<Delivery>& deliveries) {
  Entry& entry = entries_[index];
  if (!entry.usable || entry.finder == &cursor) return;
  if (entry.home != nullptr && entry.home != cursor.target) return;

  ParseResult result = ReadCase(entry.path, Strictness::kStrict);
  if (!result.parsed) {
    entry.usable = false;
    if (fs::exists(entry.path) && ++malformed_ <= kMostMalformedWarnings) {
      session_.AddWarning("a corpus entry was left out: " + result.error.ToString());
    }
    return;
  }
  Case& input = *result.parsed;
  if (entry.home == nullptr) {
    const auto home = std::ranges::find_if(
        targets_, [&input](const TargetSpec* target) { return CanGenerate(*target, input); });
    entry.usable = home != targets_.end();
    if (entry.usable) entry.home = *home;
  }
  if (entry.home != cursor.target) return;
  if (FindEngine(input.engine) != nullptr && input.engine != cursor.engine) return;

  for (const Mode mode : cursor.modes) {
    if (!input.RunsIn(mode)) continue;
    Case single = input;
    single.modes = {mode};
    single.engine = single.sanitizer = "";
    single.strict = false;
    std::string text = PrintCase(single);
    if (text.size() > kMaxCaseBytes) continue;
    seen_.insert(std::hash<std::string>()(text));
    deliveries.push_back({index, std::move(text)});
  }
}

void Feed::MarkLoaded(size_t entry) {
  const std::scoped_lock lock(mutex_);
  tally_.loaded += !std::exchange(entries_[entry].loaded, true) && entries_[entry].working;
}

void Feed::MarkFailing(size_t entry) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(entries_[entry].usable, false) || !entries_[entry].working) return;
  working_->SetAside(entries_[entry].path);
  ++tally_.set_aside;
}

void Feed::Add(const std::string& text, const Cursor& finder) {
  // libFuzzer does not check its writes, so on a full disk this may be cut short.
  if (!ParseCase(text, Strictness::kStrict).parsed) return;
  const std::scoped_lock lock(mutex_);
  if (!seen_.insert(std::hash<std::string>()(text)).second) return;
  if (working_ && !working_->Add(text)) return;
  added_.Add(text);
  entries_.push_back({.path = added_.PathOf(text), .home = finder.target, .finder = &finder});
  ++tally_.added;
}

CorpusTally Feed::tally() const {
  const std::scoped_lock lock(mutex_);
  return tally_;
}

}  // namespace bridgefuzz
