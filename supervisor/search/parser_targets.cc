#include "supervisor/search/parser_targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "reports/sanitizer_log.h"
#include "supervisor/session/worker.h"
#include "supervisor/triage/triage.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr double kGraceSeconds = 600;

// libFuzzer leaves a failing input at `input`.
void RunParser(Session& session, const ParserTarget& parser, const std::string& suite,
               std::vector<std::string> arguments, const fs::path& input, double seconds) {
  arguments.insert(arguments.begin(), {"-timeout=20", "-print_final_stats=1"});
  const Launch launch = session.binaries().LaunchOf(kParserVariant, parser.binary, arguments);
  const Clock::time_point start = Clock::now();
  const Completed completed = RunLogged(launch, seconds + kGraceSeconds);

  constexpr std::string_view kLabel = "stat::number_of_executed_units:";
  const size_t label = completed.log.rfind(kLabel);
  const Cell cell{std::string(kAnyMode), kParserVariant.engine, kParserVariant.sanitizer};
  session.AddRun({suite, cell, std::string(parser.name),
                  label == std::string::npos
                      ? 1
                      : std::strtoull(&completed.log[label + kLabel.size()], nullptr, 10),
                  SecondsSince(start), completed.status != 0});
  if (completed.status == 0) return;

  const Failure failure = ExplainExit(completed, parser.binary);
  if (!fs::exists(input)) {
    throw HarnessError(fmt::format("{} failed:\n{}", parser.binary, Abridge(completed.log, 4000)));
  }
  RecordOther(session,
              {.id = {},
               .failure = failure,
               .cell = cell,
               .suite = suite,
               .arguments = {"replay", "--target", std::string(parser.name),
                             session.folder().empty() ? input.string()
                                                      : fmt::format("{}/input", kFindingFolder)},
               .log = WithoutFuzzerChatter(completed.log)},
              {{"input", ReadFile(input)}});
}

}  // namespace

void FuzzParsers(Session& session, const std::vector<const ParserTarget*>& parsers, double seconds,
                 uint64_t seed) {
  const Options& options = session.options();
  ParallelFor(parsers.size(), options.jobs, [&](size_t i) {
    const ScratchFolder corpus;
    const ScratchFolder failing;
    const fs::path input = failing.path() / "input";
    std::vector<std::string> arguments = {
        "-exact_artifact_path=" + input.string(), "-max_len=2048",
        fmt::format("-seed={}", 1 + seed % 0x7ffffffe),
        // libFuzzer stops once it is a whole second past this.
        options.runs  ? fmt::format("-runs={}", std::min<uint64_t>(*options.runs, 0x7fffffff))
        : seconds < 2 ? "-runs=3000"
                      : fmt::format("-max_total_time={:.0f}", std::floor(seconds - 1)),
        corpus.path()};
    if (!options.no_seeds) arguments.push_back(Root() / parsers[i]->seeds);
    RunParser(session, *parsers[i], "parsers", arguments, input, options.runs ? 1e7 : seconds);
  });
}

void ReplayParserInputs(Session& session, const ParserTarget& parser,
                        const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    RunParser(session, parser, "replay", {fs::absolute(input)}, input, 0);
  }
}

}  // namespace bridgefuzz
