#include <algorithm>
#include <optional>

#include "base/errors.h"
#include "base/files.h"
#include "cli/command.h"
#include "supervisor/search/corpus.h"
#include "supervisor/shards/carried_baseline.h"
#include "supervisor/shards/merge_results.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

void CheckMergeFlags(const Options& options) {
  const auto place = [](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path)) / "";
  };
  if (!options.carry.empty()) {
    if (!options.baseline.empty()) throw InputError("give either --baseline or --carry");
    if (place(options.carry) == place(options.out)) {
      throw InputError("--carry and --out must be two folders");
    }
  }
  std::vector<std::filesystem::path> seen;
  for (const std::string& source : options.operands) {
    if (place(source) == place(options.out)) {
      throw InputError(source + " is both a result to merge and --out");
    }
    if (std::ranges::count(seen, place(source)) > 0) throw InputError(source + " is named twice");
    seen.push_back(place(source));
  }
  Corpus::Working(options);
  if (!options.corpus.empty()) CheckOutputFolder(options.corpus);
}

int MergeMain(const Options& given) {
  CheckMergeFlags(given);
  Options options = given;
  std::optional<CarriedBaseline> carried;
  if (!options.carry.empty()) options.baseline = carried.emplace(options.carry).usable();
  Session session(options, "merge", Session::Purpose::kCampaign);
  const int code = session.ConductAndSummarise([&] {
    if (carried) carried->WarnIfDamaged(session);
    MergeResults(session, options.operands);
    RecheckBaseline(session);
  });
  // An unfinished night would make the next one forget what is not yet gone.
  if (carried && code != 3) carried->Replace(session);
  return code;
}

}  // namespace

Command MergeCommand() {
  return {.name = "merge",
          .summary = "Put the results of shards together; a missing shard is an error",
          .operands = Operands::kOneOrMore,
          .operand_name = "RESULT_DIR|ARCHIVE",
          .flags = "--out! --corpus --known --baseline --carry --summary --no-build",
          .examples = R"(  ./bridgefuzz merge out/shard-* --out out/night
  ./bridgefuzz merge *.tar.gz --out out/night --corpus out/corpus --baseline out/last-night)",
          .run = MergeMain};
}

}  // namespace bridgefuzz
