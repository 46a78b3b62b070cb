#include "reports/description.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "fuzzers/case/mode.h"
#include "reports/known_findings.h"

namespace bridgefuzz {
namespace {

constexpr size_t kScreenSteps = 24;

std::string DescribeStatus(const ObjectStatus& status) {
  if (!status.alive) return status.name + ": dead";
  return fmt::format("{}: {}", status.name, DescribeCount(status));
}

std::string DescribePlace(const CodeLine& line) {
  constexpr std::string_view kPackages = "/node_modules/";
  const size_t packages = line.file.rfind(kPackages);
  const std::string file =
      line.file.substr(packages == std::string::npos ? 0 : packages + kPackages.size());
  // Code that the compiler has merged from several lines has no number.
  return line.line > 0 ? fmt::format("{}:{}", file, line.line) : file;
}

std::string DescribeFrames(const std::vector<CodeLine>& frames, std::string_view indent) {
  size_t width = 0;
  for (const CodeLine& frame : frames) width = std::max(width, frame.function.size());
  std::string text;
  for (const CodeLine& frame : frames) {
    const std::string line = fmt::format("{:<{}}  {}", frame.function, width, DescribePlace(frame));
    text += fmt::format("{}{}\n", indent, Trim(line));
  }
  return text;
}

std::string_view KindName(const LedgerEntry& entry) {
  return LedgerEntry::kKindNames[static_cast<size_t>(entry.kind)];
}

std::string DescribeHistories(const std::vector<Step>& timeline) {
  std::map<std::string, std::string> histories;
  for (size_t i = 0; i < timeline.size(); ++i) {
    for (const LedgerEntry& entry : timeline[i].ledger) {
      std::string& history = histories[entry.object];
      history += fmt::format("    {:<12} on {:<6} by step {}: {}\n", KindName(entry),
                             ThreadName(entry.thread), i + 1, timeline[i].text);
      history += DescribeFrames(entry.native_stack, "        ");
      for (const std::string_view frame : Lines(entry.js_stack)) {
        history += fmt::format("        {}\n", Trim(frame));
      }
    }
  }
  std::string text;
  for (const auto& [object, history] : histories)
    text += fmt::format("\n  {}\n{}", object, history);
  return text;
}

// The executor's closing steps matter only if one of them failed.
std::vector<Step> ForOneScreen(std::vector<Step> steps) {
  if (!steps.empty() && steps.back().failed) {
    std::erase_if(steps, [](const Step& step) {
      return !step.operation && !step.failed && step.note.empty();
    });
  }
  if (steps.size() > kScreenSteps) {
    const size_t hidden = steps.size() - kScreenSteps + 1;
    steps.erase(steps.begin() + 1, steps.begin() + hidden);
    steps.front() = {.text = fmt::format("({} earlier steps)", hidden)};
  }
  return steps;
}

}  // namespace

std::string ReproduceCommand(const Finding& finding, const Location& location) {
  std::vector<std::string> words = {location.launcher};
  for (std::string word : finding.arguments) {
    if (word.starts_with(kFindingFolder)) {
      word.replace(0, kFindingFolder.size(), (location.results / finding.Folder()).string());
    }
    words.push_back(std::move(word));
  }
  if (!location.config.empty()) words.insert(words.end(), {"--config", location.config});
  return ShellCommand(words);
}

std::string Headline(const Report& report) {
  const size_t known =
      std::ranges::count(report.findings, Acceptance::kKnown, &Finding::acceptance);
  std::string findings = Counted(report.findings.size(), "finding");
  if (known > 0) findings += fmt::format(" ({} known)", known);
  if (report.verdict() == Verdict::kFindings) return findings;
  const std::string verdict = report.verdict() == Verdict::kClean ? "clean" : "could not finish";
  return report.findings.empty() ? verdict : fmt::format("{}, with {}", verdict, findings);
}

std::string DescribeEnvironment(const Environment& environment) {
  std::string text = fmt::format("{} {}, commit {:.12}{}, {}", environment.os, environment.arch,
                                 environment.commit, environment.modified ? " (modified)" : "",
                                 environment.compiler);
  for (const auto& [name, version] : environment.engines) text += ", V8 " + version;
  return text;
}

std::string DescribeCell(const Cell& cell, const Environment& environment) {
  if (cell.engine.empty()) return fmt::format("{}, {}", cell.bridge, cell.sanitizer);
  const auto found = environment.engines.find(cell.engine);
  std::string version = found == environment.engines.end() ? cell.engine : found->second;
  version = version.substr(0, version.find('.', version.find('.') + 1));
  return fmt::format("{}{}V8 {}, {}", cell.bridge == kBuiltinBridge ? "" : cell.bridge + ", ",
                     cell.mode == kAnyMode ? "" : cell.mode + ", ", version, cell.sanitizer);
}

std::vector<std::string> DescribeChecksOff(const Report& report) {
  std::vector<std::string> lines;
  for (const auto& [bridge, check, reason] : report.checks_off) {
    lines.push_back(fmt::format("{}: {}: {}", bridge, check, reason));
  }
  return lines;
}

std::string DescribeBuild(const Cell& cell) {
  return fmt::format("{}{}{}", cell.bridge == kBuiltinBridge ? "" : cell.bridge + " ",
                     cell.engine.empty() ? "" : "V8 " + cell.engine + " ", cell.sanitizer);
}

std::string DescribeLines(const Report& report) {
  uint64_t lines = 0;
  uint64_t cases = 0;
  for (const Run& run : report.runs) {
    lines += run.lines;
    if (run.lines > 0) cases += run.executions;
  }
  if (cases == 0) return "";
  return fmt::format("{} ran, {:.1f} for each case", Counted(lines, "line"),
                     static_cast<double>(lines) / static_cast<double>(cases));
}

std::string DescribeCorpus(const CorpusTally& corpus) {
  std::string text = fmt::format("{} at the start, {} loaded, {} added",
                                 Counted(corpus.entries, "entry", "entries"),
                                 Thousands(corpus.loaded), Thousands(corpus.added));
  if (corpus.set_aside > 0) text += fmt::format(", {} set aside", Thousands(corpus.set_aside));
  if (corpus.last_minute_cases > 0) {
    text += fmt::format("; the last minute added {} for {}", Thousands(corpus.last_minute_added),
                        Counted(corpus.last_minute_cases, "case"));
  }
  return text;
}

std::vector<std::string> Remarks(const Finding& finding) {
  std::vector<std::string> remarks;
  if (finding.attempts == 0) {
    remarks.emplace_back("not confirmed");
  } else {
    remarks.push_back(fmt::format("{}reproduced {} of {}", finding.flaky() ? "flaky: " : "",
                                  finding.reproduced, finding.attempts));
  }
  if (finding.earlier_cases > 0) {
    remarks.push_back("only after " + Counted(finding.earlier_cases, "earlier case"));
  }
  if (finding.novelty != Novelty::kNoBaseline) {
    remarks.emplace_back(finding.novelty == Novelty::kNew ? "new" : "seen before");
  }
  if (finding.acceptance != Acceptance::kNone) {
    remarks.push_back(fmt::format(
        "{} {}: {}", finding.acceptance == Acceptance::kKnown ? "known until" : "expired after",
        finding.expires, finding.reason));
  }
  // It is of use only to someone who has an earlier record of the bug.
  const bool has_past =
      finding.acceptance != Acceptance::kNone || finding.novelty == Novelty::kSeenBefore;
  if (const std::string id = FormerId(finding.failure); has_past && !id.empty()) {
    remarks.push_back("formerly " + id);
  }
  return remarks;
}

std::string DescribeTimeline(const std::vector<Step>& timeline, const std::string& expected,
                             bool trace) {
  size_t width = 0;
  for (const Step& step : timeline) width = std::max(width, step.text.size());
  std::string text;
  for (size_t i = 0; i < timeline.size(); ++i) {
    const Step& step = timeline[i];
    const std::string number = trace ? fmt::format("{:>3}  ", i + 1) : "";
    std::string line = fmt::format("  {}{:<{}}    {}{}", number, step.text, width,
                                   step.skipped ? "skipped: " : "", step.note);
    if (step.failed) line += expected.empty() ? "   <- fails here" : "   <- expected: " + expected;
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    if (!trace) continue;
    for (const ObjectStatus& status : step.objects) {
      const std::string described = DescribeStatus(status);
      if (step.note.find(described) != std::string::npos) continue;
      text += fmt::format("  {:<{}}    = {}\n", "", number.size() + width, described);
    }
  }
  return trace ? text + DescribeHistories(timeline) : text;
}

std::string DescribeCount(const ObjectStatus& status) {
  const std::string_view wrapper = ObjectStatus::kWrapperNames[static_cast<size_t>(status.wrapper)];
  return fmt::format("count {}{}{}", status.count, wrapper.empty() ? "" : ", ", wrapper);
}

std::string DescribeCause(const Finding& finding) {
  std::string text;
  for (const NativeStack& stack : finding.stacks) {
    text += fmt::format("\n  {}:\n{}", stack.heading, DescribeFrames(stack.frames, "    "));
  }
  if (finding.suspects.empty()) return text;
  text += fmt::format("\n  suspects, from {} failing and {} passing cases close to this one:\n",
                      finding.neighbours.failing, finding.neighbours.passing);
  for (const SuspectLine& suspect : finding.suspects) {
    text += fmt::format("    {} in {}; ran{} in {} failing, {} passing\n",
                        DescribePlace(suspect.place), suspect.place.function,
                        suspect.off_main ? " off main" : "", suspect.failing, suspect.passing);
    if (!suspect.source.empty()) text += fmt::format("        {}\n", suspect.source);
  }
  return text;
}

std::string DescribeFinding(const Finding& finding, const Environment& environment,
                            const Location& location) {
  std::string text = fmt::format("{}: {}\n{}; {}; ID {}\n", finding.failure.check,
                                 finding.failure.title, DescribeCell(finding.cell, environment),
                                 fmt::join(Remarks(finding), "; "), finding.id);
  if (!finding.timeline.empty()) {
    text +=
        "\n" + DescribeTimeline(ForOneScreen(finding.timeline), finding.failure.expected, false);
  }
  return Printable(text + DescribeCause(finding)) + "\n" + ReproduceCommand(finding, location) +
         "\n";
}

Tally& Tally::operator+=(const Tally& other) {
  passed += other.passed;
  failed += other.failed;
  skipped += other.skipped;
  broken |= other.broken;
  return *this;
}

Tally TallyOf(const Report& report) {
  Tally tally{.broken = report.verdict() == Verdict::kError};
  for (const Run& run : report.runs) {
    tally.passed += run.executions - std::min(run.executions, run.failures);
    tally.failed += run.failures;
  }
  return tally;
}

std::string DescribeTally(const Tally& tally) {
  return fmt::format("{} passed, {} failed{}", tally.passed, tally.failed,
                     tally.skipped > 0 ? fmt::format(", {} skipped", tally.skipped) : "");
}

Matrix::Matrix(const Report& report) {
  std::map<Cell, Entry> cells;
  for (const Run& run : report.runs) {
    cells[run.cell].planned = true;
    cells[run.cell].executions += run.executions;
  }
  for (const Finding& finding : report.findings) {
    if (finding.acceptance == Acceptance::kKnown) continue;
    for (const Cell& cell : finding.seen_in) cells[cell].planned = cells[cell].failed = true;
  }

  std::set<Cell> builds;  // Each has no mode.
  std::vector<std::string> modes;
  for (const Mode mode : kAllModes) modes.emplace_back(ModeName(mode));
  for (const auto& [cell, entry] : cells) {
    builds.insert({"", cell.engine, cell.sanitizer, cell.bridge});
    AddOnce(modes, cell.mode);
  }
  for (const Cell& build : builds) columns.push_back(DescribeBuild(build));
  for (const std::string& mode : modes) {
    Row row{mode == kAnyMode ? "(no mode)" : mode, {}};
    for (const Cell& build : builds) {
      row.entries.push_back(cells[{mode, build.engine, build.sanitizer, build.bridge}]);
    }
    if (std::ranges::any_of(row.entries, &Entry::planned)) rows.push_back(row);
  }
}

std::string DescribeEntry(const Matrix::Entry& entry) {
  if (!entry.planned) return "-";
  if (entry.failed) return Thousands(entry.executions) + " (findings)";
  return entry.executions == 0 ? "did not run" : Thousands(entry.executions);
}

std::string DescribeMatrix(const Matrix& matrix) {
  size_t width = 18;
  for (const std::string& column : matrix.columns) width = std::max(width, column.size() + 2);
  std::string text =
      fmt::format("{:<22}{:>{}}\n", "executions", fmt::join(matrix.columns, ""), width);
  for (const Matrix::Row& row : matrix.rows) {
    text += fmt::format("{:<22}", row.mode);
    for (const Matrix::Entry& entry : row.entries)
      text += fmt::format("{:>{}}", DescribeEntry(entry), width);
    text += '\n';
  }
  return text;
}

}  // namespace bridgefuzz
