#include "supervisor/triage/triage.h"

#include <fmt/format.h>

#include <utility>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "fuzzers/case/printer.h"
#include "reports/native_stacks.h"
#include "supervisor/session/case_files.h"
#include "supervisor/triage/code_map.h"
#include "supervisor/triage/suspects.h"

namespace bridgefuzz {
namespace {

constexpr size_t kMostSavedEarlierCases = 200;
constexpr double kInvestigationSeconds = 28;

std::string InFolder(std::string_view name) { return fmt::format("{}/{}", kFindingFolder, name); }

bool Implies(const Case& input, const Cell& cell) {
  return (input.bridge.empty() ? kBuiltinBridge : input.bridge) == cell.bridge;
}

// With only the flags that the case's own lines do not imply.
std::vector<std::string> InPlaceArguments(const CaseFile& file,
                                          const Configuration& configuration) {
  std::vector<std::string> arguments = {"replay", Shorten(file.path)};
  const Cell cell = configuration.cell();
  if (!Implies(file.parsed, cell)) {
    arguments.insert(arguments.end(), {"--bridge", cell.bridge});
  }
  if (file.parsed.modes != std::vector{configuration.mode} && configuration.mode != Mode::kOnly) {
    arguments.insert(arguments.end(), {"--mode", cell.mode});
  }
  if (file.parsed.engine != cell.engine && !cell.engine.empty())
    arguments.insert(arguments.end(), {"--engine", cell.engine});
  if (cell.sanitizer != (file.parsed.sanitizer.empty() ? "asan" : file.parsed.sanitizer) &&
      cell.sanitizer != "coverage") {
    arguments.insert(arguments.end(), {"--sanitizer", cell.sanitizer});
  }
  return arguments;
}

void AddStacks(const CodeMap& code, Finding& finding) {
  code.NameCallers(finding.timeline, finding.failure.object);
  finding.stacks = StacksOfCalls(finding.failure, finding.timeline);
  if (finding.stacks.empty()) finding.stacks = StacksInLog(finding.log, code.own_code());
}

// Several bugs may have shared a former ID, so only the baseline's own case tells which it had.
void MarkSeenBefore(Session& session, const Finding& old, const std::string& id) {
  session.Edit([&id](Report& report) {
    if (Finding* finding = report.Find(id)) finding->novelty = Novelty::kSeenBefore;
  });
  session.AddWarning(fmt::format("{} of the baseline now has the ID {}", old.id, id));
}

void RecheckFinding(Session& session, const Finding& old) {
  const std::filesystem::path& results = session.options().baseline;
  Cell cell = old.cell;
  // The question is whether it is gone from the version at hand.
  if (!session.options().bridge.empty()) cell.bridge = session.options().bridge;
  const std::optional<Configuration> configuration = ConfigurationOf(cell);
  if (!configuration || !old.case_file.ends_with(".case")) {
    throw InputError("it has no case that can run here");
  }
  std::vector<Case> cases =
      LoadEarlierCases(old.earlier_cases > 0 ? results / old.Folder() / "earlier" : "");
  cases.push_back(configuration->Pin(LoadCase(results / old.case_file).parsed));

  Reducer reducer(session, configuration->variant);
  const std::optional<Reproducer> again = reducer.Confirm(cases);
  session.AddRun({.suite = "baseline",
                  .cell = configuration->cell(),
                  .executions = 1,
                  .failures = again.has_value()});
  if (again) {
    for (const Attempt& attempt : again->attempt.PerFailure()) {
      const Failure& failure = *attempt.failure;
      if (session.Sight(FindingId(failure), configuration->cell())) {
        const Reproducer each{again->cases, attempt, again->flaky};
        auto [finding, attachments] =
            Compile(session, "baseline", *configuration, each, reducer.Measure(each));
        session.Record(std::move(finding), std::move(attachments));
        WarnOfFormerId(session, failure);
      }
      if (FormerId(failure) == old.id) MarkSeenBefore(session, old, FindingId(failure));
    }
  } else if (old.flaky()) {
    throw InputError("it was flaky, so a pass proves little");
  } else {
    session.Edit([&old](Report& report) {
      report.gone.push_back({old.id, old.failure.check, old.failure.title});
    });
  }
}

}  // namespace

bool IsAccepted(const Session& session, const Failure& failure) {
  return session.Accepts(FindingId(failure)) || session.Accepts(FormerId(failure));
}

void WarnOfFormerId(Session& session, const Failure& failure) {
  const std::string id = FindingId(failure);
  if (session.Accepts(id) || !session.Accepts(FormerId(failure))) return;
  session.AddWarning(
      fmt::format("the known finding {} is a former ID, which other bugs may share; write {} "
                  "instead, to accept only this one",
                  FormerId(failure), id));
}

CompiledFinding Compile(Session& session, const std::string& suite,
                        const Configuration& configuration, const Reproducer& reproducer, Rate rate,
                        const CaseFile* file) {
  const Attempt& attempt = reproducer.attempt;
  const Case last = configuration.Pin(reproducer.cases.back());
  Finding finding{.id = FindingId(*attempt.failure),
                  .failure = *attempt.failure,
                  .cell = configuration.cell(),
                  .suite = suite,
                  .attempts = rate.attempts,
                  .reproduced = rate.reproduced,
                  .operations = last.operations.size(),
                  .earlier_cases = reproducer.cases.size() - 1,
                  .arguments = {"replay", InFolder("shrunk.case")},
                  .timeline = attempt.timeline,
                  .log = attempt.log};
  finding.case_file = finding.Folder() / "shrunk.case";
  AddStacks(CodeMap(session, configuration.variant), finding);

  Attachments attachments;
  attachments["shrunk.case"] = attachments["original.case"] =
      PrintSavedCase(last, finding.failure,
                     CurrentProvenance(session.Snapshot().environment, finding.cell.engine));
  for (size_t i = 0; i < finding.earlier_cases; ++i) {
    attachments[fmt::format("earlier/{:05}.case", i + 1)] = PrintCase(reproducer.cases[i]);
  }
  if (!Implies(last, finding.cell)) {
    finding.arguments.insert(finding.arguments.end(), {"--bridge", finding.cell.bridge});
  }
  const bool in_place = file != nullptr && session.folder().empty();
  if (in_place) finding.arguments = InPlaceArguments(*file, configuration);
  const std::string earlier = in_place ? session.options().after.string() : InFolder("earlier");
  if (finding.earlier_cases > 0 && !earlier.empty()) {
    finding.arguments.insert(finding.arguments.end(), {"--after", earlier});
  }
  if (finding.flaky()) finding.arguments.insert(finding.arguments.end(), {"--repeat", "100"});
  return {std::move(finding), std::move(attachments)};
}

void Investigate(Session& session, const FailedRun& failed) {
  const Clock::time_point start = Clock::now();
  const Clock::time_point deadline = SecondsFromNow(kInvestigationSeconds);
  const std::string first_id = FindingId(failed.failure);
  const auto configuration_of = [&](const Reproducer& reproducer) {
    return Configuration{reproducer.cases.back().modes.at(0), failed.configuration.variant};
  };
  const auto compile = [&](const Reproducer& reproducer, Rate rate) {
    return Compile(session, failed.suite, configuration_of(reproducer), reproducer, rate,
                   failed.file);
  };
  Reproducer as_seen{{failed.history.back()}, {.failure = failed.failure, .log = failed.log}};
  CompiledFinding original = compile(as_seen, {});
  session.Record(original.finding, original.attachments, true);
  Note(fmt::format("found {}: {}; confirming{}", failed.failure.check, failed.failure.title,
                   failed.file != nullptr ? "" : " and shrinking"));

  Reducer reducer(session, failed.configuration.variant);
  std::optional<Reproducer> confirmed =
      reducer.Confirm(as_seen.cases, failed.failure.check == Check::kHang);
  // A known bug that strikes first in a fresh process must not excuse the one that was seen. Nor
  // may any bug stand for a leak, whose case is seldom the last.
  const bool is_leak = IsMemoryLeak(failed.failure);
  const bool differs = confirmed && !confirmed->attempt.Prefer(first_id);
  if (!confirmed || (differs && (is_leak || IsAccepted(session, *confirmed->attempt.failure)))) {
    std::optional<Reproducer> later = reducer.ConfirmWithHistory(failed.history, failed.failure);
    if (later || is_leak) confirmed = std::move(later);
  }
  if (!confirmed) {
    // What ran before it may be all there is to go on.
    const size_t kept = std::min(failed.history.size(), kMostSavedEarlierCases + 1);
    CompiledFinding compiled = compile(as_seen, reducer.Measure(as_seen));
    for (size_t i = 1; i < kept; ++i) {
      compiled.attachments[fmt::format("earlier/{:05}.case", i)] =
          PrintCase(failed.history[failed.history.size() - kept + i - 1]);
    }
    session.Record(std::move(compiled.finding), std::move(compiled.attachments));
    return WarnOfFormerId(session, failed.failure);
  }

  // What a fresh process does is what the user will see, so that is the finding.
  if (const std::string id = FindingId(*confirmed->attempt.failure); id != first_id) {
    session.Redirect(first_id, id);
    if (!session.Sight(id, failed.configuration.cell())) return;
  }
  original = compile(*confirmed, {1, 1});
  session.Record(original.finding, original.attachments, true);

  const Reproducer shrunk =
      failed.file != nullptr ? *confirmed : reducer.Shrink(*confirmed, kShrinkSeconds);
  const double seconds = SecondsSince(start);
  CompiledFinding compiled = compile(shrunk, reducer.Measure(shrunk));
  compiled.finding.shrink_seconds = seconds;
  if (!IsAccepted(session, compiled.finding.failure)) {
    FindSuspects(session, configuration_of(shrunk), shrunk, compiled.finding, deadline);
  }
  compiled.attachments["original.case"] = original.attachments["original.case"];
  session.Record(std::move(compiled.finding), std::move(compiled.attachments));
  WarnOfFormerId(session, *shrunk.attempt.failure);
}

void RecordOther(Session& session, Finding finding, Attachments attachments) {
  finding.id = FindingId(finding.failure);
  finding.attempts = finding.reproduced = 1;
  finding.stacks =
      StacksInLog(finding.log, LogReader(Variant{{}, {}, finding.cell.bridge}).own_code());
  if (!attachments.empty()) finding.case_file = finding.Folder() / attachments.begin()->first;
  if (!session.Sight(finding.id, finding.cell)) return;
  session.Record(finding, std::move(attachments));
  WarnOfFormerId(session, finding.failure);
}

void RecheckBaseline(Session& session) {
  if (!session.baseline()) return;
  for (const Finding& old : session.baseline()->findings) {
    if (session.Snapshot().Find(old.id) != nullptr) continue;
    if (FamilyOf(old.cell.bridge) != FamilyOf(session.options().bridge) &&
        !session.options().bridge.empty()) {
      continue;
    }
    try {
      RecheckFinding(session, old);
    } catch (const InputError& error) {
      session.AddWarning(fmt::format("{} of the baseline was not seen, but may not be gone: {}",
                                     old.id, error.what()));
    }
  }
}

}  // namespace bridgefuzz
