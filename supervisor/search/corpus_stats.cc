#include "supervisor/search/corpus_stats.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/console.h"
#include "base/process.h"
#include "base/text.h"
#include "fuzzers/case/parser.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {

namespace fs = std::filesystem;

void PrintCorpusStats(const Corpus& corpus) {
  size_t entries = 0;
  size_t malformed = 0;
  size_t operations = 0;
  std::map<Mode, size_t> by_mode;
  std::set<Opcode> used;
  for (const fs::path& path : corpus.Entries()) {
    ThrowIfInterrupted();
    const std::optional<Case> entry = ReadCase(path, Strictness::kStrict).parsed;
    if (!entry) {
      malformed += fs::exists(path);
      continue;
    }
    ++entries;
    operations += entry->operations.size();
    for (const Mode mode : kAllModes) by_mode[mode] += entry->RunsIn(mode);
    for (const Operation& operation : entry->operations) used.insert(operation.opcode);
  }
  Print(fmt::format("{}: {}, with {} of {} kinds", corpus.folder().string(),
                    Counted(entries, "entry", "entries"), Counted(operations, "operation"),
                    used.size()));
  for (const auto& [mode, count] : by_mode)
    Print(fmt::format("  {:<22}{:>9}", ModeName(mode), Thousands(count)));
  Print(fmt::format("  {:<22}{:>9}\n  {:<22}{:>9}", "set aside", Thousands(corpus.CountSetAside()),
                    "malformed", Thousands(malformed)));
  Print(fmt::format("corpora/: {}", Counted(CommittedCases().size(), "committed case")));
}

}  // namespace bridgefuzz
