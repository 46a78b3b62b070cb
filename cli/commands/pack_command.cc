#include <optional>

#include "cli/command.h"
#include "supervisor/shards/shard_archive.h"

namespace bridgefuzz {
namespace {

int PackMain(const Options& options) {
  std::optional<Corpus> working;
  if (!options.corpus.empty()) working = Corpus::Working(options);
  PackShard(options.operands, working, options.output);
  return 0;
}

}  // namespace

Command PackCommand() {
  return {.name = "pack",
          .summary = "Put results, and with --corpus a corpus, into one archive for `merge`",
          .operands = Operands::kOneOrMore,
          .operand_name = "RESULT_DIR",
          .flags = "-o! --corpus",
          .examples = R"(  ./bridgefuzz pack out/latest -o results.tar.gz
  ./bridgefuzz pack out/shard/* --corpus out/corpus -o out/shard-2.tar.gz)",
          .run = PackMain};
}

}  // namespace bridgefuzz
