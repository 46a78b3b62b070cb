#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "cli/command.h"
#include "supervisor/search/corpus_stats.h"
#include "supervisor/search/prune.h"
#include "supervisor/values.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr auto kActions = std::to_array<std::string_view>({"prune", "stats"});

int CorpusMain(const Options& options) {
  const std::string action = ParseChoice(options.operands[0], "action", kActions);
  const Corpus corpus = Corpus::Working(options);
  if (!options.corpus.empty() && !fs::exists(corpus.folder())) {
    throw InputError("--corpus: there is no folder " + options.corpus.string());
  }
  if (action == "stats") {
    PrintCorpusStats(corpus);
    return 0;
  }
  if (corpus.Entries().empty()) {
    Print(corpus.folder().string() + " has nothing to prune");
    return 0;
  }
  if (!options.corpus.empty()) CheckOutputFolder(options.corpus);
  Session session(options, "prune", Session::Purpose::kUpkeep);
  return session.ConductAndSummarise([&] { PruneCorpus(session, corpus); });
}

}  // namespace

Command CorpusCommand() {
  return {.name = "corpus",
          .summary = "Count the working corpus, or prune it without losing a feature",
          .operands = Operands::kOne,
          .operand_name = "prune|stats",
          .flags = "--corpus --time --edges --jobs --known --out --summary --no-build --bridge",
          .examples = R"(  ./bridgefuzz corpus stats
  ./bridgefuzz corpus prune --corpus nightly/corpus --time 10m)",
          .run = CorpusMain};
}

}  // namespace bridgefuzz
