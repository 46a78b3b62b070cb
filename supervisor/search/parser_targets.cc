#include "supervisor/search/parser_targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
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
constexpr int kSecondsPerInput = 20;

struct ParserRun {
  uint64_t executions = 0;
  // libFuzzer times an input by the wall clock. If its alarm rang after a pause, the run has ended
  // early, and the input has not been judged.
  bool ended_by_pause = false;
};

// libFuzzer leaves a failing input at `input`.
ParserRun RunParser(Session& session, const ParserTarget& parser, const std::string& suite,
                    std::vector<std::string> arguments, const fs::path& input, double seconds) {
  arguments.insert(arguments.begin(),
                   {fmt::format("-timeout={}", kSecondsPerInput), "-print_final_stats=1"});
  const Launch launch = session.binaries().LaunchOf(kParserVariant, parser.binary, arguments);
  const auto start = std::chrono::system_clock::now();
  const Completed completed = RunLogged(launch, seconds + kGraceSeconds);
  const std::chrono::duration<double> elapsed = std::chrono::system_clock::now() - start;

  constexpr std::string_view kLabel = "stat::number_of_executed_units:";
  const size_t label = completed.log.rfind(kLabel);
  const ParserRun run = {
      .executions = label == std::string::npos
                        ? 1
                        : std::strtoull(&completed.log[label + kLabel.size()], nullptr, 10),
      .ended_by_pause = completed.log.find("ERROR: libFuzzer: timeout") != std::string::npos &&
                        elapsed.count() - completed.seconds_waited > kSecondsPerInput / 2.0};
  const bool failed = completed.status != 0 && !run.ended_by_pause;
  const Cell cell{std::string(kAnyMode), kParserVariant.engine, kParserVariant.sanitizer};
  session.AddRun({suite, cell, std::string(parser.name), run.executions, elapsed.count(), failed});
  if (!failed) return run;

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
  return run;
}

void ReplayParserInput(Session& session, const ParserTarget& parser, const std::string& suite,
                       const fs::path& input) {
  while (RunParser(session, parser, suite, {fs::absolute(input)}, input, 0).ended_by_pause) {
  }
}

void FuzzParser(Session& session, const ParserTarget& parser, double seconds, uint64_t seed) {
  const Options& options = session.options();
  const ScratchFolder corpus;
  const ScratchFolder failing;
  const fs::path input = failing.path() / "input";
  const Clock::time_point start = Clock::now();
  uint64_t runs_left = std::min<uint64_t>(options.runs.value_or(0), 0x7fffffff);
  for (double seconds_left = seconds;; seconds_left = seconds - SecondsSince(start)) {
    std::vector<std::string> arguments = {
        "-exact_artifact_path=" + input.string(), "-max_len=2048",
        fmt::format("-seed={}", 1 + seed % 0x7ffffffe),
        // libFuzzer stops once it is a whole second past this.
        options.runs       ? fmt::format("-runs={}", runs_left)
        : seconds_left < 2 ? "-runs=3000"
                           : fmt::format("-max_total_time={:.0f}", std::floor(seconds_left - 1)),
        corpus.path()};
    if (!options.no_seeds) arguments.push_back(Root() / parser.seeds);
    const ParserRun run = RunParser(session, parser, "parsers", arguments, input,
                                    options.runs ? 1e7 : std::max(seconds_left, 0.0));
    if (!run.ended_by_pause) return;
    ReplayParserInput(session, parser, "parsers", input);
    fs::remove(input);
    runs_left -= std::min(runs_left, run.executions);
  }
}

}  // namespace

void FuzzParsers(Session& session, const std::vector<const ParserTarget*>& parsers, double seconds,
                 uint64_t seed) {
  ParallelFor(parsers.size(), session.options().jobs,
              [&](size_t i) { FuzzParser(session, *parsers[i], seconds, seed); });
}

void ReplayParserInputs(Session& session, const ParserTarget& parser,
                        const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) ReplayParserInput(session, parser, "replay", input);
}

}  // namespace bridgefuzz
