#include "supervisor/triage/replay.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/search/parser_targets.h"
#include "supervisor/suites/case_suite.h"
#include "supervisor/triage/code_map.h"
#include "supervisor/triage/debugger.h"
#include "supervisor/triage/suspects.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

std::string Describe(Session& session, const CaseJob& job) {
  return fmt::format("{} ({})", job.file->path.string(),
                     DescribeCell(job.configuration.cell(), session.Snapshot().environment));
}

std::string DescribeTrace(Session& session, const CaseJob& job, Attempt attempt) {
  CodeMap(session, job.configuration.variant).NameCallers(attempt.timeline, {});
  return DescribeTimeline(attempt.timeline, attempt.failure ? attempt.failure->expected : "", true);
}

void PrintPass(Session& session, const CaseJob& job, const Attempt& attempt) {
  std::string text = (attempt.lines > 0 ? "passed " : "nothing ran in ") + Describe(session, job);
  if (session.options().repeat > 1) text += fmt::format(", {} times", session.options().repeat);
  for (const SkippedLine& skipped : attempt.skipped) {
    text += fmt::format("\n  skipped line {}: {}",
                        job.file->parsed.operations.at(skipped.operation).line, skipped.reason);
  }
  if (session.options().trace) text += "\n" + DescribeTrace(session, job, attempt) + "\n";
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
  if (session.options().trace) Print(DescribeTrace(session, job, attempt));
  if (!first) return;
  if (!attempt.log.empty()) Print(Abridge(attempt.log, 20'000));
  auto [finding, attachments] =
      Compile(session, "replay", job.configuration, reproducer, rate, job.file);
  if (session.options().trace) FindSuspects(session, job.configuration, reproducer, finding);
  session.Record(std::move(finding), std::move(attachments));
}

// Each attempt has a process to itself. Gives the one that it shows.
Attempt ReplayAlone(Session& session, const CaseJob& job, std::vector<Case> cases) {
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
  if (!shown->failure) PrintPass(session, job, *shown);

  const bool in_own_case = shown->cases == cases.size();
  cases.resize(shown->cases);
  for (const Attempt& attempt : shown->PerFailure()) {
    ShowFailure(session, job, {cases, attempt}, rate, in_own_case);
  }
  return *shown;
}

// The cases that have passed without running a line, wherever they were tried.
class IdleCases {
 public:
  void Note(const CaseJob& job, const Attempt& attempt) {
    const std::scoped_lock lock(mutex_);
    Runs& runs = runs_[job.file];
    ++(attempt.failure || attempt.lines > 0 ? runs.real : runs.idle);
  }

  // In a folder, one may be meant for another bridge or project.
  void Report(Session& session) const {
    const bool any_ran =
        std::ranges::any_of(runs_, [](const auto& entry) { return entry.second.real > 0; });
    for (const auto& [file, runs] : runs_) {
      if (runs.real > 0) continue;
      const std::string message =
          fmt::format("no line of {} ran, so it shows nothing", file->path.string());
      const bool is_named = std::ranges::count(session.options().operands, file->path.string()) > 0;
      is_named || !any_ran ? session.AddError(message) : session.AddWarning(message);
    }
  }

  void MoveToSkipped(Tally& tally, size_t repeat) const {
    for (const auto& [file, runs] : runs_) {
      tally.passed -= runs.idle * repeat;
      tally.skipped += runs.idle * repeat;
    }
  }

 private:
  struct Runs {
    size_t real = 0;
    size_t idle = 0;
  };

  std::mutex mutex_;
  std::map<const CaseFile*, Runs> runs_;
};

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
  if (options.debugger) {
    std::vector<Case> cases = earlier;
    cases.push_back(jobs[0].configuration.Pin(jobs[0].file->parsed));
    Note("debugging " + Describe(session, jobs[0]));
    return Debug(session, jobs[0].configuration.variant, cases);
  }

  IdleCases idle;
  const int code = session.Conduct([&] {
    session.binaries().Prepare(VariantsOf(configurations), {kReplayBinary});
    if (files.size() == 1 || options.repeat > 1 || options.trace || !earlier.empty()) {
      for (const CaseJob& job : jobs) idle.Note(job, ReplayAlone(session, job, earlier));
      return idle.Report(session);
    }
    RunCases(session, "replay", jobs, {.trace = false},
             [&](const CaseJob& job, const Attempt& attempt) {
               WarnOfDifferences(*job.file, job.configuration.variant.engine, session);
               idle.Note(job, attempt);
               if (!attempt.failure && !attempt.skipped.empty()) PrintPass(session, job, attempt);
             });
    idle.Report(session);
  });
  Tally tally = TallyOf(session.Snapshot());
  idle.MoveToSkipped(tally, options.repeat);
  Print(DescribeTally(tally));
  return code;
}

}  // namespace bridgefuzz
