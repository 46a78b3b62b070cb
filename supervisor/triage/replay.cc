#include "supervisor/triage/replay.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/printer.h"
#include "supervisor/search/parser_targets.h"
#include "supervisor/suites/case_suite.h"
#include "supervisor/triage/triage.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

std::string Describe(Session& session, const CaseJob& job) {
  return fmt::format("{} ({})", job.file->path.string(),
                     DescribeCell(job.configuration.cell(), session.Snapshot().environment));
}

void PrintPass(Session& session, const CaseJob& job, const Attempt& attempt) {
  std::string text = "passed " + Describe(session, job);
  if (session.options().repeat > 1) text += fmt::format(", {} times", session.options().repeat);
  for (const SkippedLine& skipped : attempt.skipped) {
    text += fmt::format("\n  skipped line {}: {}",
                        job.file->parsed.operations.at(skipped.operation).line, skipped.reason);
  }
  if (session.options().trace) text += "\n" + DescribeTimeline(attempt.timeline, "", true) + "\n";
  Print(text);
}

// Unless it is `in_own_case`, it came in one that ran before the job's.
void ShowFailure(Session& session, const CaseJob& job, const Reproducer& reproducer, Rate rate,
                 bool in_own_case) {
  const Attempt& attempt = reproducer.attempt;
  const Failure& failure = *attempt.failure;
  const bool first = session.Sight(FindingId(failure), job.configuration.cell());
  const int line = failure.operation && in_own_case
                       ? job.file->parsed.operations.at(*failure.operation).line
                       : 0;
  Print(fmt::format("FAILED {}{}{}", Describe(session, job),
                    line > 0 ? fmt::format(" at line {}", line) : "",
                    first ? "" : fmt::format(": {}: {}", failure.check, failure.title)));
  if (session.options().trace) Print(DescribeTimeline(attempt.timeline, failure.expected, true));
  if (!first) return;
  if (!attempt.log.empty()) Print(Abridge(attempt.log, 20'000));
  auto [finding, attachments] =
      Compile(session, "replay", job.configuration, reproducer, rate, job.file);
  session.Record(std::move(finding), std::move(attachments));
}

// Each attempt has a process to itself.
void ReplayAlone(Session& session, const CaseJob& job, std::vector<Case> cases) {
  const Options& options = session.options();
  cases.push_back(job.configuration.Pin(job.file->parsed));
  std::mutex mutex;
  std::optional<Attempt> shown;
  Rate rate;
  ParallelFor(options.repeat, options.jobs, [&](size_t) {
    const Clock::time_point start = Clock::now();
    Attempt attempt = Replayer(session, job.configuration.variant).RunAlone(cases);
    const bool failed = attempt.failure.has_value();
    session.AddRun(
        {"replay", job.configuration.cell(), {}, 1, SecondsSince(start), failed, attempt.lines});
    const std::scoped_lock lock(mutex);
    ++rate.attempts;
    rate.reproduced += failed;
    if (!shown || (failed && !shown->failure)) shown = std::move(attempt);
    if (options.repeat > 1)
      ShowProgress(fmt::format("{} of {} attempts", rate.attempts, options.repeat));
  });
  EndProgress();
  WarnOfDifferences(*job.file, job.configuration.variant.engine, session);
  if (!shown->failure) return PrintPass(session, job, *shown);

  const bool in_own_case = shown->cases == cases.size();
  cases.resize(shown->cases);
  for (const Attempt& attempt : shown->PerFailure()) {
    ShowFailure(session, job, {cases, attempt}, rate, in_own_case);
  }
}

int Debug(Session& session, const CaseJob& job, std::vector<Case> cases) {
  if (job.configuration.variant.outside()) {
    throw InputError("--debugger is for the built-in bridge; an outside one prints its own stacks");
  }
  const fs::path gdb = FindProgram("gdb");
  const fs::path lldb = FindProgram("lldb");
  if (gdb.empty() && lldb.empty()) throw HarnessError("--debugger needs gdb or lldb on PATH");

  const ScratchFolder scratch;
  std::vector<std::string> files;
  cases.push_back(job.configuration.Pin(job.file->parsed));
  for (const Case& input : cases) {
    files.push_back(scratch.path() / fmt::format("{}.case", files.size() + 1));
    WriteFile(files.back(), PrintCase(input));
  }
  Launch launch = session.binaries().LaunchOf(job.configuration.variant, kReplayBinary, files);
  // A sanitizer's report then ends in a signal, at which the debugger stops. LSan cannot work in a
  // traced process.
  launch.environment["ASAN_OPTIONS"] += ":abort_on_error=1:detect_leaks=0";
  launch.environment["TSAN_OPTIONS"] += ":abort_on_error=1";
  const bool use_lldb = gdb.empty() || (!lldb.empty() && OperatingSystem() == "macOS");
  const std::vector<std::string> prefix =
      use_lldb ? std::vector<std::string>{lldb, "--one-line", "run", "--"}
               : std::vector<std::string>{gdb, "--quiet", "-ex", "run", "--args"};
  launch.arguments.insert(launch.arguments.begin(), prefix.begin(), prefix.end());
  Note("debugging " + Describe(session, job));
  return Process(launch, Process::Wiring::kInherited).WaitThroughInterrupts() == 0 ? 0 : 3;
}

int ReplayBytes(Session& session) {
  const Options& options = session.options();
  const auto* parser = std::ranges::find(kParserTargets, options.targets[0], &ParserTarget::name);
  if (parser == kParserTargets.end() || options.targets.size() > 1) {
    throw InputError("--target here is case-parser or type-encoding; a case needs no target");
  }
  const std::vector<fs::path> inputs = ExpandFolders(options.operands, "");
  return session.ConductAndSummarise([&] { ReplayParserInputs(session, *parser, inputs); });
}

}  // namespace

int ReplayFiles(const Options& options) {
  Session session(options, "replay", Session::Purpose::kCheck);
  if (!options.targets.empty()) return ReplayBytes(session);

  const std::vector<CaseFile> files = LoadCases(ExpandFolders(options.operands, ".case"));
  const std::vector<Case> earlier = LoadEarlierCases(options.after);
  std::vector<CaseJob> jobs;
  std::vector<Configuration> configurations;
  for (const CaseFile& file : files) {
    // Among many cases, --mode and --engine pick those that apply. One case goes where it is told.
    if (files.size() > 1 && !AppliesTo(file.parsed, options)) continue;
    for (const Configuration& configuration : ConfigurationsFor(file, session)) {
      if (files.size() > 1 && !file.parsed.RunsIn(configuration.mode)) continue;
      jobs.push_back({&file, configuration});
      AddOnce(configurations, configuration);
    }
  }
  if (jobs.empty()) throw InputError("none of these cases runs in that mode and engine");
  if (options.debugger) return Debug(session, jobs.front(), earlier);

  const int code = session.Conduct([&] {
    session.binaries().Prepare(VariantsOf(configurations), {kReplayBinary});
    if (files.size() == 1 || options.repeat > 1 || options.trace || !earlier.empty()) {
      for (const CaseJob& job : jobs) ReplayAlone(session, job, earlier);
      return;
    }
    RunCases(session, "replay", jobs, {.trace = false},
             [&](const CaseJob& job, const Attempt& attempt) {
               WarnOfDifferences(*job.file, job.configuration.variant.engine, session);
               if (!attempt.failure && !attempt.skipped.empty()) PrintPass(session, job, attempt);
             });
  });
  Print(DescribeTally(TallyOf(session.Snapshot())));
  return code;
}

}  // namespace bridgefuzz
