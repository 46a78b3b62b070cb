#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

#include "base/text.h"
#include "reports/measurements.h"
#include "reports/origin.h"
#include "reports/writers.h"

namespace bridgefuzz {
namespace {

constexpr size_t kMaxItems = 40;
constexpr size_t kMaxLineBytes = 1'000;
constexpr size_t kMaxBlockBytes = 6'000;

// One line in which nothing is markup. Entities serve where a backslash would not, in HTML.
std::string Plain(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(Abridge(text, kMaxLineBytes))) {
    if (letter == '<' || letter == '>' || letter == '&') {
      escaped += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (std::string_view("\\`*_[]|~#!$@").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

// The fence is longer than any run of backticks inside.
std::string Block(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence,
                     Trim(Printable(Abridge(text, kMaxBlockBytes)), "\n"));
}

std::string List(std::string_view heading, const std::vector<std::string>& items) {
  if (items.empty()) return {};
  std::string text = fmt::format("### {}\n\n", heading);
  for (size_t i = 0; i < items.size() && i < kMaxItems; ++i) text += "- " + Plain(items[i]) + "\n";
  if (items.size() > kMaxItems) text += fmt::format("- and {} more\n", items.size() - kMaxItems);
  return text + "\n";
}

std::string Table(const Matrix& matrix) {
  if (matrix.rows.empty()) return {};
  std::string text = "| Executions |";
  std::string rule = "|---|";
  for (const std::string& column : matrix.columns) {
    text += fmt::format(" {} |", Plain(column));
    rule += "--:|";
  }
  text += "\n" + rule + "\n";
  for (const Matrix::Row& row : matrix.rows) {
    text += fmt::format("| {} |", Plain(row.mode));
    for (const Matrix::Entry& entry : row.entries)
      text += fmt::format(" {} |", DescribeEntry(entry));
    text += '\n';
  }
  return text + "\n";
}

std::string Table(const MeasurementTable& table) {
  const auto line = [](const std::vector<std::string>& cells) {
    std::string text = "|";
    for (const std::string& cell : cells) text += fmt::format(" {} |", Plain(cell));
    return text + "\n";
  };
  std::string text = fmt::format("### {}\n\n", table.title) + line(table.columns) +
                     line(std::vector<std::string>(table.columns.size(), "---"));
  for (const std::vector<std::string>& row : table.rows) text += line(row);
  return fmt::format("{}\n{}\n\n", text, fmt::join(table.notes, " "));
}

}  // namespace

std::string RenderMarkdown(const Report& report, const Location& location) {
  std::string text = fmt::format("## bridgefuzz {}: {}\n\n{}\n\n", Plain(report.command),
                                 Headline(report), Plain(DescribeEnvironment(report.environment)));
  if (const std::string project = DescribeProject(report.environment); !project.empty())
    text += fmt::format("Project: {}\n\n", Plain(project));
  text += List("Errors", report.errors) + List("Warnings", report.warnings) +
          List("Planted faults", report.planted) + Table(Matrix(report));
  if (const auto measurements = TabulateMeasurements(report)) text += Table(*measurements);
  if (const std::string lines = DescribeLines(report); !lines.empty()) text += lines + ".\n\n";
  if (report.corpus) text += fmt::format("Corpus: {}.\n\n", DescribeCorpus(*report.corpus));

  if (!report.findings.empty()) text += Plain(DescribeHome(report.home)) + "\n\n";
  std::vector<std::string> others;
  size_t shown = 0;
  for (const Finding& finding : report.findings) {
    const std::string title =
        fmt::format("{} {}: {}", finding.id, finding.failure.check, finding.failure.title);
    if (++shown > kMaxItems) {
      others.push_back(title);
      continue;
    }
    text += fmt::format("### {}\n\n{}", Plain(title),
                        Block(DescribeFinding(finding, report.environment, location)));
    if (!Trim(finding.log).empty()) {
      text +=
          fmt::format("<details><summary>Log</summary>\n\n{}</details>\n\n", Block(finding.log));
    }
  }
  std::vector<std::string> gone;
  for (const GoneFinding& finding : report.gone) {
    gone.push_back(fmt::format("{} {}: {}", finding.id, finding.check, finding.title));
  }
  return text + List("More findings", others) + List("Gone since the baseline", gone) +
         List("Checks that were off", DescribeChecksOff(report));
}

}  // namespace bridgefuzz
