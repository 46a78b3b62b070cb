// The reports that are markup. Inja escapes every value that a template prints.

#include <fmt/format.h>

#include <inja/inja.hpp>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "reports/measurements.h"
#include "reports/origin.h"
#include "reports/page_data.h"
#include "reports/writers.h"

namespace bridgefuzz {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxLogBytes = 64'000;

constexpr std::string_view kPageTemplate =
#include "reports/index.html.inc"
    ;
constexpr std::string_view kJunitTemplate =
#include "reports/junit.xml.inc"
    ;

void MakePrintable(Json& value) {
  if (value.is_string()) value = Printable(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (Json& member : value) MakePrintable(member);
}

std::string Render(std::string_view source, Json data) {
  MakePrintable(data);
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  // The round trip replaces whatever is not UTF-8.
  return environment.render(source,
                            Json::parse(data.dump(-1, ' ', false, Json::error_handler_t::replace)));
}

Json FindingData(const Finding& finding, const Report& report, const Location& location) {
  std::vector<std::string> cells;
  for (const Cell& cell : finding.seen_in) cells.push_back(DescribeCell(cell, report.environment));
  return {{"id", finding.id},
          {"check", finding.failure.check},
          {"title", finding.failure.title},
          {"expected", finding.failure.expected},
          {"signature", finding.failure.signature},
          {"known", finding.acceptance == Acceptance::kKnown},
          {"reason", finding.reason},
          {"cell", DescribeCell(finding.cell, report.environment)},
          {"seen_in", cells},
          {"hits", Counted(finding.hits, "time")},
          {"remarks", Remarks(finding)},
          {"case", finding.case_file},
          {"command", ReproduceCommand(finding, location)},
          {"description", DescribeFinding(finding, report.environment, location)},
          {"cause", Trim(DescribeCause(finding), "\n")},
          {"log", Abridge(Trim(finding.log, "\n"), kMaxLogBytes)},
          {"table", LayOutTimeline(finding)}};
}

Json MatrixData(const Matrix& matrix) {
  Json rows = Json::array();
  for (const Matrix::Row& row : matrix.rows) {
    Json entries = Json::array();
    for (const Matrix::Entry& entry : row.entries) {
      entries.push_back({{"text", DescribeEntry(entry)},
                         {"style", !entry.planned          ? "absent"
                                   : entry.failed          ? "findings"
                                   : entry.executions == 0 ? "error"
                                                           : "clean"}});
    }
    rows.push_back({{"mode", row.mode}, {"entries", entries}});
  }
  return {{"columns", matrix.columns}, {"rows", rows}};
}

Json ReportData(const Report& report, const Location& location) {
  Json data = {{"command", report.command},
               {"started", report.started},
               {"verdict", VerdictName(report.verdict())},
               {"headline", Headline(report)},
               {"environment", DescribeEnvironment(report.environment)},
               {"project", DescribeProject(report.environment)},
               {"home", DescribeHome(report.home)},
               {"suppressions", report.environment.suppressions},
               {"seed", report.seed ? std::to_string(*report.seed) : ""},
               {"corpus", report.corpus ? DescribeCorpus(*report.corpus) : ""},
               {"planted", report.planted},
               {"errors", report.errors},
               {"warnings", report.warnings},
               {"checks_off", DescribeChecksOff(report)},
               {"matrix", MatrixData(Matrix(report))},
               {"charts", LayOutCharts(report)}};
  if (const std::optional<MeasurementTable> table = TabulateMeasurements(report)) {
    data["measurements"] = {{"title", table->title},
                            {"columns", table->columns},
                            {"rows", table->rows},
                            {"notes", table->notes}};
  }
  data["operation_runs"] = Json::array();
  for (const auto& [operation, runs] : report.operation_runs)
    data["operation_runs"].push_back({{"operation", operation}, {"runs", Thousands(runs)}});
  data["findings"] = data["gone"] = data["runs"] = Json::array();
  size_t known = 0;
  for (const Finding& finding : report.findings) {
    data["findings"].push_back(FindingData(finding, report, location));
    known += finding.acceptance == Acceptance::kKnown;
  }
  for (const GoneFinding& gone : report.gone) {
    data["gone"].push_back({{"id", gone.id}, {"check", gone.check}, {"title", gone.title}});
  }
  size_t idle = 0;
  for (const Run& run : report.runs) {
    data["runs"].push_back(
        {{"suite", run.target.empty() ? run.suite : run.suite + " " + run.target},
         {"cell", DescribeCell(run.cell, report.environment)},
         {"ran", run.executions > 0},
         {"executions", Thousands(run.executions)},
         {"lines", Thousands(run.lines)},
         {"failures", Thousands(run.failures)},
         {"seconds", fmt::format("{:.2f}", run.seconds)}});
    idle += run.executions == 0;
  }
  data["totals"] = {{"tests", report.runs.size() + report.findings.size() + report.errors.size()},
                    {"failures", report.findings.size() - known},
                    {"errors", report.errors.size()},
                    {"skipped", known + idle}};
  return data;
}

}  // namespace

std::string RenderJunit(const Report& report, const Location& location) {
  return Render(kJunitTemplate, ReportData(report, location));
}

std::string RenderHtml(const Report& report, const Location& location) {
  return Render(kPageTemplate, ReportData(report, location));
}

}  // namespace bridgefuzz
