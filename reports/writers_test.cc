#include "reports/writers.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/text.h"
#include "reports/report_json.h"
#include "reports/source_lines.h"

namespace bridgefuzz {
namespace {

constexpr char kHostile[] = "<script>\"'&]]> ``` {{ x }} \x1b[2J \xff";

Report HostileReport() {
  Report report;
  report.command = "fuzz";
  report.environment.project_file = report.home.path = kHostile;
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
                             .log = kHostile,
                             .stacks = {{kHostile, {{kHostile, kHostile, 1}}}},
                             .suspects = {{{kHostile, kHostile, 1}, kHostile}}});
  return report;
}

bool Has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

TEST(Writers, ASinglePointGetsNoChart) {
  Report report;
  report.progress = {{"asan", {{.seconds = 1}}}};
  EXPECT_FALSE(Has(RenderHtml(report, {}), "<svg"));
  report.progress[0].samples.push_back({.seconds = 2});
  EXPECT_TRUE(Has(RenderHtml(report, {}), "<svg"));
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

TEST(Writers, SarifHasALocationForEachFindingAndNoLinkOrPlaceholder) {
  Report report = HostileReport();
  report.environment.project_file = "bridgefuzz.json";
  report.findings.push_back(report.findings[0]);
  report.findings[0].failure.title = "[click](x) {0}";
  report.findings[0].source_lines = {{"My Sources/a#1.m", 7}, {"b.m", 9}};
  report.findings[1].acceptance = Acceptance::kKnown;
  const nlohmann::json run = nlohmann::json::parse(RenderSarif(report, {}))["runs"][0];
  const auto at = [&run](const char* path) { return run.at(nlohmann::json::json_pointer(path)); };
  EXPECT_TRUE(Has(at("/results/0/message/text").get<std::string>(), "[click] (x) {{0}}"));
  EXPECT_EQ(at("/results/0/locations/0/physicalLocation/artifactLocation/uri"),
            "My%20Sources/a%231.m");
  EXPECT_EQ(at("/results/0/relatedLocations/0/physicalLocation/region/startLine"), 9);
  EXPECT_EQ(at("/results/1/locations/0/physicalLocation/artifactLocation/uri"), "bridgefuzz.json");
  EXPECT_EQ(at("/results/0/level"), "error");
  EXPECT_EQ(at("/results/1/suppressions/0/status"), "accepted");
  EXPECT_EQ(at("/tool/driver/rules").size(), 1U);
  EXPECT_EQ(at("/invocations/0/executionSuccessful"), false);
}

TEST(SourceLines, AreTheUsersOwnWithThoseOfTheTitleFirst) {
  const ScratchFolder scratch;
  const std::filesystem::path root = scratch.path() / "a b:1";
  const std::vector<std::filesystem::path> sources = {root / "x/Job.m", root / "y/Job.m"};
  for (const auto& file : {sources[0], sources[1], root / "tool/host.cc"}) WriteFile(file, "");
  Finding finding;
  finding.failure.title = "a data race in -[Job run] (Job.m:12)";
  for (const char* frame : {"tool/host.cc:5", "x/Job.m:3:9", "y/Job.m:12:1", "gone.m:4"})
    finding.log += "  #0 in f " + (root / frame).string() + "\n";
  EXPECT_EQ(FindSourceLines(finding, {root, root / "tool", sources}),
            (std::vector<SourceLine>{{"y/Job.m", 12}, {"x/Job.m", 3}}));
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
