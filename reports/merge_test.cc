#include "reports/merge.h"

#include <gtest/gtest.h>

namespace bridgefuzz {
namespace {

NamedReport Part(int index, int count, const std::string& os = "Linux") {
  NamedReport part{"shard-" + std::to_string(index), {}};
  part.report.environment.os = os;
  part.report.environment.arch = "arm64";
  part.report.command = "fuzz";
  part.report.shard = {index, count};
  part.report.AddRun({"fuzz", {"rooted/all", "14", "asan"}, "core", 10, 1});
  return part;
}

Report Merged(const std::vector<NamedReport>& parts) {
  Report merged;
  MergeReports(parts, merged);
  return merged;
}

TEST(Merge, AddsUpRuns) {
  const Report merged = Merged({Part(1, 2), Part(2, 2)});
  EXPECT_EQ(merged.verdict(), Verdict::kClean);
  EXPECT_EQ(merged.runs.at(0).executions, 20U);
}

TEST(Merge, CountsTheCorpusAsFuzzingFoundIt) {
  std::vector parts = {Part(1, 1), Part(1, 1)};
  parts[0].report.corpus = {.entries = 5, .loaded = 4};
  parts[1].report.command = "prune";
  parts[1].report.corpus = {.entries = 9, .loaded = 9, .set_aside = 1};
  const CorpusTally corpus = Merged(parts).corpus.value_or(CorpusTally());
  EXPECT_EQ(corpus.entries, 5U);
  EXPECT_EQ(corpus.loaded, 4U);
  EXPECT_EQ(corpus.set_aside, 1U);
}

TEST(Merge, NamesMissingAndRepeatedShardsOfEachPlatform) {
  EXPECT_EQ(Merged({Part(1, 2), Part(1, 2), Part(2, 2), Part(1, 2, "macOS")}).errors,
            (std::vector<std::string>{"shard 1/2 of Linux arm64 (fuzz) is there more than once",
                                      "shard 2/2 of macOS arm64 (fuzz) is missing"}));
}

TEST(Merge, KeepsErrorsAndRefusesAMixOfCommits) {
  std::vector parts = {Part(1, 2), Part(2, 2)};
  parts[0].report.errors = {"interrupted"};
  parts[1].report.environment.commit = "other";
  EXPECT_EQ(Merged(parts).errors.size(), 2U);
}

TEST(Merge, KeepsTheProjectAndRefusesAMixOfItsCommits) {
  std::vector parts = {Part(1, 3), Part(2, 3), Part(3, 3)};
  for (const size_t i : {1, 2}) {
    parts[i].report.environment.project_file = "ios/bridgefuzz.json";
    parts[i].report.environment.project_commit = "abc";
  }
  EXPECT_EQ(Merged(parts).environment.project_commit, "abc");
  EXPECT_EQ(Merged(parts).verdict(), Verdict::kClean);
  parts[2].report.environment.project_commit = "def";
  EXPECT_EQ(Merged(parts).verdict(), Verdict::kError);
}

TEST(Merge, KeepsTheBestCaseOfABug) {
  std::vector parts = {Part(1, 3), Part(2, 3), Part(3, 3)};
  const auto found = [](int reproduced, size_t operations) {
    return Finding{.id = "aa",
                   .failure = {},
                   .cell = {},
                   .attempts = 10,
                   .reproduced = reproduced,
                   .operations = operations};
  };
  parts[0].report.findings = {found(10, 9)};
  parts[1].report.findings = {found(10, 4)};
  parts[2].report.findings = {found(3, 2)};
  Report merged;
  EXPECT_EQ(MergeReports(parts, merged).at("aa"), 1U);
  ASSERT_EQ(merged.findings.size(), 1U);
  EXPECT_EQ(merged.findings[0].operations, 4U);
  EXPECT_EQ(merged.findings[0].hits, 3U);
}

}  // namespace

}  // namespace bridgefuzz
