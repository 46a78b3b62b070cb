#include "reports/measurements.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "reports/description.h"

namespace bridgefuzz {
namespace {

constexpr size_t kSlowestFaults = 10;
constexpr double kQuickSeconds = 10;
constexpr double kExplainingSeconds = 30;

std::string DescribeSide(const Benchmark::Side& side) {
  const double time = side.nanoseconds;
  const auto [unit, size] = time >= 1e6   ? std::pair("ms", 1e6)
                            : time >= 1e3 ? std::pair("us", 1e3)
                                          : std::pair("ns", 1.0);
  return fmt::format("{:.3g} {} +-{:.0f}%", time / size, unit, 100 * side.spread);
}

MeasurementTable TabulateBenchmarks(const Report& report) {
  MeasurementTable table = {"Benchmarks",
                            {"Row", "Ratio", "Target", "Met", "Ours", "Reference", "Worst in"}};
  for (const Benchmark& row : report.benchmarks) {
    table.rows.push_back({row.name, fmt::format("{:.3g}", row.ratio), fmt::format("{}", row.target),
                          row.ratio <= row.target ? "yes" : "NO", DescribeSide(row.ours),
                          DescribeSide(row.reference), DescribeCell(row.cell, report.environment)});
  }
  table.notes.emplace_back(
      "Times are medians for one item, with half their range. A lower ratio is better.");
  if (report.wrapper_bytes) {
    table.notes.push_back(
        fmt::format("A live wrapper takes {:.0f} bytes of native memory.", *report.wrapper_bytes));
  }
  return table;
}

std::string DescribeSeconds(std::optional<double> seconds, const Scoreboard& score) {
  return seconds ? fmt::format("{:.1f} s", *seconds) : fmt::format("> {:.4g} s", score.limit);
}

std::vector<std::string> ScoreCells(const FaultScore& fault, const Scoreboard& score) {
  return {fmt::format("{} of {}", fault.seconds.size(), fault.trials),
          DescribeSeconds(fault.Median(), score), DescribeSeconds(fault.Worst(), score)};
}

const FaultScore* FindScore(const Scoreboard& score, const std::string& name) {
  const auto found = std::ranges::find(score.faults, name, &FaultScore::name);
  return found == score.faults.end() ? nullptr : &*found;
}

// A median that is a miss counts as the limit.
std::optional<std::string> DescribeSpeedUp(const Scoreboard& guided, const Scoreboard& blind) {
  std::vector<std::pair<double, double>> medians;
  for (const FaultScore& fault : guided.faults) {
    if (const FaultScore* other = FindScore(blind, fault.name)) {
      medians.emplace_back(fault.Median().value_or(guided.limit),
                           other->Median().value_or(blind.limit));
    }
  }
  if (medians.empty()) return std::nullopt;
  std::ranges::sort(medians, std::greater());
  medians.resize(std::min(medians.size(), kSlowestFaults));
  double logarithms = 0;
  for (const auto& [with, without] : medians) logarithms += std::log(without / with);
  return fmt::format(
      "On the {} that it finds last, guided search is {:.2f} times as fast as blind (geometric "
      "mean of medians).",
      Counted(medians.size(), "fault"), std::exp(logarithms / medians.size()));
}

MeasurementTable TabulateScore(const Report& report) {
  const Scoreboard& score = report.score;
  const Scoreboard& baseline = report.baseline_score;
  MeasurementTable table = {fmt::format("Planted faults, {} search", ScoreLabel(report, score)),
                            {"Fault", "Found", "Median", "Worst", "Check", "Named by"}};
  if (!baseline.faults.empty()) {
    for (const char* column : {"Found", "Median", "Worst"}) {
      table.columns.push_back(fmt::format("{}, {}", column, ScoreLabel(report, baseline)));
    }
  }
  size_t always = 0;
  size_t quickly = 0;
  size_t explained = 0;
  size_t named = 0;
  for (const FaultScore& fault : score.faults) {
    std::vector<std::string>& row = table.rows.emplace_back(ScoreCells(fault, score));
    row.insert(row.begin(), fault.name);
    row.push_back(fmt::to_string(fmt::join(fault.checks, ", ")));
    row.push_back(fault.explained_seconds
                      ? fmt::format("{}, {:.1f} s",
                                    fault.named_by.empty() ? "nothing" : fault.named_by,
                                    *fault.explained_seconds)
                      : "");
    explained += fault.explained_seconds.has_value();
    named += !fault.named_by.empty() && fault.explained_seconds <= kExplainingSeconds;
    if (const FaultScore* other = FindScore(baseline, fault.name)) {
      std::ranges::move(ScoreCells(*other, baseline), std::back_inserter(row));
    }
    row.resize(table.columns.size());
    always += fault.Worst().has_value();
    quickly += fault.Median().value_or(kQuickSeconds) < kQuickSeconds;
  }
  table.notes.push_back(
      fmt::format("Of {}, {} found in every trial, and {} with a median under {} s.",
                  Counted(score.faults.size(), "fault"), always, quickly, kQuickSeconds));
  if (explained > 0) {
    table.notes.push_back(
        fmt::format("Of the {} found, {} had a patched function in a stack or among the suspects "
                    "within {} s of the failure.",
                    explained, named, kExplainingSeconds));
  }
  if (score.blind == baseline.blind) return table;
  if (auto note =
          score.blind ? DescribeSpeedUp(baseline, score) : DescribeSpeedUp(score, baseline)) {
    table.notes.push_back(*std::move(note));
  }
  return table;
}

}  // namespace

std::optional<MeasurementTable> TabulateMeasurements(const Report& report) {
  if (!report.benchmarks.empty()) return TabulateBenchmarks(report);
  if (!report.score.faults.empty()) return TabulateScore(report);
  return std::nullopt;
}

std::string DescribeTable(const MeasurementTable& table) {
  std::vector<std::vector<std::string>> rows = table.rows;
  rows.insert(rows.begin(), table.columns);
  std::vector<size_t> widths(table.columns.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) line += fmt::format("{:<{}}", row[i], widths[i] + 2);
    text += fmt::format("{}\n", Trim(line));
  }
  return fmt::format("{}{}\n", text, fmt::join(table.notes, "\n"));
}

std::string ScoreLabel(const Report& report, const Scoreboard& score) {
  if (&score != &report.score && score.blind == report.score.blind) return "baseline";
  return score.blind ? "blind" : "guided";
}

}  // namespace bridgefuzz
