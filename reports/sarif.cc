// SARIF 2.1.0, within the part of it that GitHub's code scanning reads.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "reports/origin.h"
#include "reports/writers.h"

namespace bridgefuzz {
namespace {

using Json = nlohmann::json;

constexpr char kSarifSchema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// In a message, braces are placeholders and `[a](b)` is a link.
Json SarifMessage(std::string_view text) {
  std::string plain = ReplaceAll(Printable(Trim(text)), "](", "] (");
  return {{"text", ReplaceAll(ReplaceAll(std::move(plain), "{", "{{"), "}", "}}")}};
}

std::string UriOf(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path) {
    const bool plain = std::isalnum(byte) || std::string_view("/-._~").find(byte) != uri.npos;
    uri += plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json SarifLocation(const SourceLine& place) {
  Json artifact = {{"uri", UriOf(place.file)}};
  if (!place.file.starts_with('/')) artifact["uriBaseId"] = "%SRCROOT%";
  return {{"physicalLocation",
           {{"artifactLocation", artifact}, {"region", {{"startLine", std::max(1, place.line)}}}}}};
}

// Code scanning refuses a result that has no location.
SourceLine PrimaryLine(const Finding& finding, const Report& report, const Location& location) {
  if (!finding.source_lines.empty()) return finding.source_lines[0];
  if (!report.environment.project_file.empty()) return {report.environment.project_file, 1};
  return {location.results / (finding.case_file.empty() ? finding.Folder() / "log.txt"
                                                        : std::filesystem::path(finding.case_file)),
          1};
}

Json SarifRule(const std::string& check) {
  const Json help = SarifMessage(
      fmt::format("A run failed the check '{}'. The finding's command runs it again. In the manual "
                  "of bridgefuzz, checks.md explains the checks, and triage.md what to do next.",
                  check));
  return {{"id", check},
          {"shortDescription", SarifMessage("bridgefuzz: " + check)},
          {"fullDescription", help},
          {"help", help},
          {"defaultConfiguration", {{"level", "error"}}}};
}

Json SarifResult(const Finding& finding, const Report& report, const Location& location) {
  const bool known = finding.acceptance == Acceptance::kKnown;
  Json result = {
      {"ruleId", finding.failure.check},
      {"level", known ? "note" : "error"},
      {"message", SarifMessage(DescribeFinding(finding, report.environment, location) +
                               DescribeHome(report.home))},
      {"locations", Json::array({SarifLocation(PrimaryLine(finding, report, location))})},
      {"fingerprints", {{"bridgefuzzId/v1", finding.id}}},
      // Code scanning reads only this one. Its own hash would join two findings on one line.
      {"partialFingerprints", {{"primaryLocationLineHash", finding.id + ":1"}}},
      {"occurrenceCount", std::max<uint64_t>(1, finding.hits)},
      {"suppressions", Json::array()},
      {"properties", {{"reproduce", ReproduceCommand(finding, location)}}}};
  for (size_t i = 1; i < finding.source_lines.size(); ++i) {
    result["relatedLocations"].emplace_back(SarifLocation(finding.source_lines[i]))["id"] = i;
  }
  if (known) {
    result["suppressions"].push_back(
        {{"kind", "external"},
         {"status", "accepted"},
         {"justification", fmt::format("Until {}: {}", finding.expires, finding.reason)}});
  }
  if (finding.novelty != Novelty::kNoBaseline)
    result["baselineState"] = finding.novelty == Novelty::kNew ? "new" : "unchanged";
  return result;
}

Json SarifInvocation(const Report& report) {
  Json notifications = Json::array();
  for (const std::string& error : report.errors)
    notifications.push_back({{"level", "error"}, {"message", SarifMessage(error)}});
  for (const std::string& warning : report.warnings)
    notifications.push_back({{"level", "warning"}, {"message", SarifMessage(warning)}});
  return {{"executionSuccessful", report.verdict() != Verdict::kError},
          {"startTimeUtc", report.started},
          {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string RenderSarif(const Report& report, const Location& location) {
  std::vector<std::string> checks;
  Json results = Json::array();
  for (const Finding& finding : report.findings) {
    AddOnce<std::string>(checks, finding.failure.check);
    results.emplace_back(SarifResult(finding, report, location))["ruleIndex"] =
        std::ranges::find(checks, std::string(finding.failure.check)) - checks.begin();
  }
  Json rules = Json::array();
  for (const std::string& check : checks) rules.push_back(SarifRule(check));

  const Environment& environment = report.environment;
  const Json driver = {{"name", "bridgefuzz"}, {"version", environment.commit}, {"rules", rules}};
  const Json run = {{"tool", {{"driver", driver}}},
                    {"invocations", Json::array({SarifInvocation(report)})},
                    {"results", results},
                    {"properties",
                     {{"project_commit", environment.project_commit},
                      {"project_file", environment.project_file}}}};
  const Json log = {{"$schema", kSarifSchema}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace bridgefuzz
