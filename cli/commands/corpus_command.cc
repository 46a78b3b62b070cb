#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

#include "base/console.h"
#include "base/errors.h"
#include "base/text.h"
#include "cli/command.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/targets.h"
#include "supervisor/search/corpus.h"
#include "supervisor/suites/case_suite.h"
#include "supervisor/values.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr auto kActions = std::to_array<std::string_view>({"prune", "stats"});

struct Contents {
  std::vector<CaseFile> cases;
  std::vector<std::string> malformed;  // What is wrong with each.
};

Contents ReadEntries(const Corpus& corpus) {
  Contents contents;
  for (const fs::path& path : corpus.Entries()) {
    ThrowIfInterrupted();
    ParseResult result = ReadCase(path, Strictness::kStrict);
    if (result.parsed) {
      contents.cases.push_back({path, std::move(*result.parsed), std::nullopt});
    } else if (fs::exists(path)) {
      contents.malformed.push_back(result.error.ToString());
    }
  }
  return contents;
}

int Stats(const Corpus& corpus) {
  const Contents contents = ReadEntries(corpus);
  size_t operations = 0;
  std::map<Mode, size_t> by_mode;
  std::set<Opcode> used;
  for (const CaseFile& file : contents.cases) {
    operations += file.parsed.operations.size();
    for (const Mode mode : kAllModes) by_mode[mode] += file.parsed.RunsIn(mode);
    for (const Operation& operation : file.parsed.operations) used.insert(operation.opcode);
  }
  Print(fmt::format("{}: {}, with {} of {} kinds", corpus.folder().string(),
                    Counted(contents.cases.size(), "entry", "entries"),
                    Counted(operations, "operation"), used.size()));
  for (const auto& [mode, count] : by_mode)
    Print(fmt::format("  {:<22}{:>9}", ModeName(mode), Thousands(count)));
  Print(fmt::format("  {:<22}{:>9}\n  {:<22}{:>9}", "set aside", Thousands(corpus.CountSetAside()),
                    "malformed", Thousands(contents.malformed.size())));
  Print(fmt::format("corpora/: {}", Counted(CommittedCases().size(), "committed case")));
  return 0;
}

// Keeps, for each feature in each mode and set of options, the shortest entry that has it.
class Cover {
 public:
  explicit Cover(bool only_edges) : only_edges_(only_edges) {}
  void Add(const CaseJob& job, const std::vector<uint32_t>& features) {
    const std::scoped_lock lock(mutex_);
    auto& owners = owners_[{job.configuration.mode, V8Flags(job.file->parsed.options)}];
    for (const uint32_t feature : features) {
      if (only_edges_ && feature < protocol::kFirstEdgeFeature) continue;
      const CaseFile*& owner = owners[only_edges_ ? feature / protocol::kMagnitudes : feature];
      if (owner == nullptr || Cost(*job.file) < Cost(*owner)) owner = job.file;
    }
  }

  std::set<const CaseFile*> Needed() const {
    std::set<const CaseFile*> needed;
    for (const auto& [place, owners] : owners_) {
      for (const auto& [feature, owner] : owners) needed.insert(owner);
    }
    return needed;
  }

 private:
  // The name breaks ties, so that a second pruning makes the same choices.
  static std::pair<size_t, std::string_view> Cost(const CaseFile& file) {
    return {file.parsed.operations.size(), file.path.native()};
  }

  const bool only_edges_;
  std::mutex mutex_;
  std::map<std::pair<Mode, std::string>, std::unordered_map<uint32_t, const CaseFile*>> owners_;
};

void Prune(Session& session, const Corpus& corpus) {
  const Contents contents = ReadEntries(corpus);
  if (!contents.malformed.empty()) {
    session.AddWarning(fmt::format("{} left alone, such as {}",
                                   Counted(contents.malformed.size(), "file that is no case was",
                                           "files that are no cases were"),
                                   contents.malformed.front()));
  }
  const std::vector<CaseJob> jobs = JobsFor(contents.cases, Select({}, {}));
  Cover cover(session.options().edges);
  std::mutex mutex;
  std::set<const CaseFile*> ran;
  std::set<const CaseFile*> failing;
  RunCases(session, "prune", jobs, {.trace = false, .features = true},
           [&](const CaseJob& job, const Attempt& attempt) {
             if (!attempt.failure) cover.Add(job, attempt.features);
             const std::scoped_lock lock(mutex);
             (attempt.failure ? failing : ran).insert(job.file);
           });

  // Nothing is removed until every entry has run, so an interruption loses no coverage.
  const std::set<const CaseFile*> needed = cover.Needed();
  size_t removed = 0;
  for (const CaseFile& file : contents.cases) {
    if (failing.contains(&file)) {
      corpus.SetAside(file.path);
    } else if (ran.contains(&file) && !needed.contains(&file)) {
      removed += fs::remove(file.path);
    }
  }
  corpus.Sweep();
  session.Edit([&](Report& report) {
    report.corpus = {contents.cases.size(), contents.cases.size(), 0, failing.size()};
  });
  Print(fmt::format("kept {} of {}", Thousands(contents.cases.size() - removed - failing.size()),
                    Counted(contents.cases.size(), "entry", "entries")));
}

int CorpusMain(const Options& options) {
  const std::string action = ParseChoice(options.operands[0], "action", kActions);
  const Corpus corpus = Corpus::Working(options);
  if (!options.corpus.empty() && !fs::exists(corpus.folder())) {
    throw InputError("--corpus: there is no folder " + options.corpus.string());
  }
  if (action == "stats") return Stats(corpus);
  if (corpus.Entries().empty()) {
    Print(corpus.folder().string() + " has nothing to prune");
    return 0;
  }
  Session session(options, "prune", Session::Purpose::kUpkeep);
  return session.ConductAndSummarise([&] { Prune(session, corpus); });
}

}  // namespace

Command CorpusCommand() {
  return {.name = "corpus",
          .summary = "Count the working corpus, or prune it without losing coverage in any mode",
          .operands = Operands::kOne,
          .operand_name = "prune|stats",
          .flags = "--corpus --edges --jobs --known --out --summary --no-build",
          .examples = R"(  ./bridgefuzz corpus stats
  ./bridgefuzz corpus prune --corpus nightly/corpus)",
          .run = CorpusMain};
}

}  // namespace bridgefuzz
