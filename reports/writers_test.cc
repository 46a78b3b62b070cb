#include "reports/writers.h"

#include <gtest/gtest.h>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/text.h"
#include "reports/report_json.h"

namespace bridgefuzz {
namespace {

constexpr char kHostile[] = "<script>\"'&]]> ``` {{ x }} \x1b[2J \xff";

Report HostileReport() {
  Report report;
  report.command = "fuzz";
  report.errors = report.warnings = report.planted = {kHostile};
  report.AddRun({"fuzz", {"rooted/all", "14", "asan"}, "core", 10, 1});
  report.findings.push_back({.id = "3f2a91c0",
                             .failure = {"expect", kHostile, kHostile, kHostile},
                             .cell = {"rooted/all", "14", "asan"},
                             .case_file = "findings/3f2a91c0/shrunk.case",
                             .arguments = {"replay", "{finding}/shrunk.case"},
                             .timeline = {{.operation = 0,
                                           .thread = Thread::kBg1,
                                           .text = kHostile,
                                           .failed = true,
                                           .note = kHostile,
                                           .objects = {{kHostile, true, 2}}}},
                             .log = kHostile});
  return report;
}

bool Has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

TEST(Writers, TextStaysTextInMarkup) {
  const Location location{.results = kHostile};
  for (const std::string& markup :
       {RenderHtml(HostileReport(), location), RenderJunit(HostileReport(), location)}) {
    EXPECT_TRUE(Has(markup, "&lt;script&gt;&quot;&apos;&amp;]]&gt;"));
    for (const char* raw : {"<script", "]]>", "\x1b", "\xff"})
      EXPECT_FALSE(Has(markup, raw)) << raw;
  }
}

TEST(Writers, TextStaysInsideMarkdownFences) {
  const std::string markdown = RenderMarkdown(HostileReport(), {});
  bool fenced = false;
  for (const std::string_view line : Lines(markdown)) {
    fenced ^= line.starts_with("````");
    EXPECT_TRUE(fenced || !Has(line, "<script")) << line;
  }
  EXPECT_FALSE(fenced);
}

TEST(Writers, TheSummaryFitsAStepOfGitHubActions) {
  Report report = HostileReport();
  report.findings[0].log = std::string(100'000, '<');
  report.findings.resize(300, report.findings[0]);
  EXPECT_LT(RenderMarkdown(report, {}).size(), 1U << 20);
}

TEST(Writers, AShellReadsACommandBack) {
  const std::string word = "it's $HOME `x` \"a  b\" \\ * ~ \n";
  EXPECT_EQ(OutputOf({{"sh", "-c", ShellCommand({"printf", "%s.", word, ""})}}), word + "..");
}

TEST(Writers, JsonReadsBack) {
  const ScratchFolder folder;
  const std::string json = RenderJson(HostileReport(), {});
  WriteFile(folder.path() / "report.json", json);
  EXPECT_EQ(RenderJson(ReadReport(folder.path()), {}), json);
}

TEST(Writers, AReportCannotPointOutsideItsFolder) {
  const ScratchFolder folder;
  Report report = HostileReport();
  report.findings[0].id = "../../x";
  WriteFile(folder.path() / "report.json", RenderJson(report, {}));
  EXPECT_THROW(ReadReport(folder.path()), InputError);
}

TEST(Verdict, ErrorsOutrankFindingsAndNothingIsNotClean) {
  Report report = HostileReport();
  EXPECT_EQ(report.verdict(), Verdict::kError);
  report.errors.clear();
  EXPECT_EQ(report.verdict(), Verdict::kFindings);
  report.findings[0].acceptance = Acceptance::kExpired;
  EXPECT_EQ(report.verdict(), Verdict::kFindings);
  report.findings[0].acceptance = Acceptance::kKnown;
  EXPECT_EQ(report.verdict(), Verdict::kClean);
  report.runs.clear();
  EXPECT_EQ(report.verdict(), Verdict::kError);
}

}  // namespace

}  // namespace bridgefuzz
