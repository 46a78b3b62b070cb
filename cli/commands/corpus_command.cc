#include <fmt/format.h>

#include <map>
#include <set>

#include "base/console.h"
#include "base/errors.h"
#include "base/text.h"
#include "cli/command.h"
#include "fuzzers/case/parser.h"
#include "supervisor/search/corpus.h"
#include "supervisor/search/prune.h"
#include "supervisor/values.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr auto kActions = std::to_array<std::string_view>({"prune", "stats"});

int Stats(const Corpus& corpus) {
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
  return 0;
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
  return session.ConductAndSummarise([&] { PruneCorpus(session, corpus); });
}

}  // namespace

Command CorpusCommand() {
  return {.name = "corpus",
          .summary = "Count the working corpus, or prune it without losing a feature",
          .operands = Operands::kOne,
          .operand_name = "prune|stats",
          .flags = "--corpus --time --edges --jobs --known --out --summary --no-build",
          .examples = R"(  ./bridgefuzz corpus stats
  ./bridgefuzz corpus prune --corpus nightly/corpus --time 10m)",
          .run = CorpusMain};
}

}  // namespace bridgefuzz
