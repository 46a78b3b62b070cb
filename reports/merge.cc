#include "reports/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "reports/origin.h"

namespace bridgefuzz {
namespace {

// Each platform runs a campaign of its own, for each command.
void CheckShards(const std::vector<NamedReport>& parts, Report& merged) {
  std::map<std::pair<std::string, int>, std::map<int, int>> campaigns;
  for (const auto& [name, report] : parts) {
    if (!report.shard) continue;
    const std::string platform =
        fmt::format("{} {} ({})", report.environment.os, report.environment.arch, report.command);
    ++campaigns[{platform, report.shard->count}][report.shard->index];
  }
  for (auto& [campaign, seen] : campaigns) {
    const auto& [platform, count] = campaign;
    for (int index = 1; index <= count; ++index) {
      if (seen[index] == 1) continue;
      merged.errors.push_back(fmt::format("shard {}/{} of {} is {}", index, count, platform,
                                          seen[index] == 0 ? "missing" : "there more than once"));
    }
  }
}

void MergeEnvironment(const NamedReport& part, Report& merged) {
  const Environment& from = part.report.environment;
  Environment& into = merged.environment;
  if (from.commit != into.commit) {
    merged.errors.push_back(fmt::format("{} is of commit {:.12}, but the first result is of {:.12}",
                                        part.name, from.commit, into.commit));
  }
  if (into.project_file.empty()) {
    into.project_root = from.project_root;
    into.project_file = from.project_file;
    into.project_commit = from.project_commit;
  } else if (!from.project_file.empty() && (from.project_file != into.project_file ||
                                            from.project_commit != into.project_commit)) {
    merged.errors.push_back(fmt::format("{} is of the project {}, but an earlier result is of {}",
                                        part.name, DescribeProject(from), DescribeProject(into)));
  }
  into.project_modified |= from.project_modified;
  if (into.os.find(from.os) == std::string::npos) into.os += "+" + from.os;
  if (into.arch.find(from.arch) == std::string::npos) into.arch += "+" + from.arch;
  into.modified |= from.modified;
  into.engines.insert(from.engines.begin(), from.engines.end());
  for (const std::string& rule : from.suppressions) AddOnce(into.suppressions, rule);
}

auto Rank(const Finding& finding) {
  return std::tuple(finding.reproduced == 0, finding.flaky(), finding.earlier_cases,
                    finding.operations);
}

}  // namespace

std::map<std::string, size_t> MergeReports(const std::vector<NamedReport>& parts, Report& merged) {
  std::map<std::string, size_t> sources;
  if (!parts.empty()) merged.environment = parts.front().report.environment;
  CheckShards(parts, merged);
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto& [name, report] = parts[i];
    MergeEnvironment(parts[i], merged);
    for (const Run& run : report.runs) merged.AddRun(run);
    for (const OperationRuns& count : report.operation_runs) merged.AddOperationRuns(count);
    for (const std::string& error : report.errors) merged.errors.push_back(name + ": " + error);
    for (const std::string& warning : report.warnings) AddOnce(merged.warnings, warning);
    for (const CheckOff& off : report.checks_off) AddOnce(merged.checks_off, off);
    for (const std::string& fault : report.planted) AddOnce(merged.planted, fault);
    merged.progress.insert(merged.progress.end(), report.progress.begin(), report.progress.end());
    if (report.corpus) {
      CorpusTally& corpus = merged.corpus ? *merged.corpus : merged.corpus.emplace();
      corpus.set_aside = std::max(corpus.set_aside, report.corpus->set_aside);
      // A shard's pruning starts from what its fuzzing left, and not from what the night began
      // with.
      if (report.command != "prune" || parts.size() == 1) {
        corpus.entries = std::max(corpus.entries, report.corpus->entries);
        corpus.loaded = std::max(corpus.loaded, report.corpus->loaded);
      }
      corpus.features_waiting = std::max(corpus.features_waiting, report.corpus->features_waiting);
      corpus.last_minute_cases += report.corpus->last_minute_cases;
      corpus.last_minute_added += report.corpus->last_minute_added;
      corpus.loading_seconds += report.corpus->loading_seconds;
      corpus.admitting_seconds += report.corpus->admitting_seconds;
    }

    for (Finding finding : report.findings) {
      finding.novelty = Novelty::kNoBaseline;
      Finding* kept = merged.Find(finding.id);
      if (kept == nullptr) {
        sources[finding.id] = i;
        merged.findings.push_back(finding);
        continue;
      }
      if (Rank(finding) < Rank(*kept)) {
        sources[finding.id] = i;
        std::swap(finding, *kept);
      }
      kept->hits += finding.hits;
      for (const Cell& cell : finding.seen_in) AddOnce(kept->seen_in, cell);
    }
  }
  return sources;
}

}  // namespace bridgefuzz
