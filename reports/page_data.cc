#include "reports/page_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "base/text.h"
#include "reports/description.h"
#include "reports/measurements.h"

namespace bridgefuzz {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxSteps = 200;
constexpr size_t kMaxObjects = 12;

// The plot area within the template's viewBox.
constexpr double kLeft = 52, kRight = 350, kTop = 10, kBottom = 150;

Json ObjectCell(const ObjectStatus* before, const ObjectStatus* after) {
  const bool was_alive = before != nullptr && before->alive;
  if (after != nullptr && after->alive) {
    return {
        {"style", was_alive ? "alive" : "alive born"},
        {"text", !was_alive || before->count != after->count ? std::to_string(after->count) : ""},
        {"hint", DescribeCount(*after)}};
  }
  if (after != nullptr && (was_alive || before == nullptr)) {
    return {{"style", "died"}, {"text", "✕"}, {"hint", "deallocated"}};
  }
  return {{"style", ""}, {"text", ""}, {"hint", ""}};
}

// The next of 1, 2, 4, 6, 8, 10, 20 ..., whose halves are round too.
double RoundUp(double value) {
  if (value <= 2) return 2;
  const double unit = std::pow(10, std::floor(std::log10(value)));
  return std::ceil(value / unit / 2 - 1e-9) * 2 * unit;
}

std::string Duration(double seconds) {
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  return fmt::format("{:.3g} min", seconds / 60);
}

struct Curve {
  std::string name;
  std::vector<std::pair<double, double>> points = {};  // Seconds, and the value then.
};

Json LayOutChart(std::string_view title, const std::vector<Curve>& curves) {
  double end = 0.001;
  double top = 0;
  for (const Curve& curve : curves) {
    for (const auto& [seconds, value] : curve.points) {
      end = std::max(end, seconds);
      top = std::max(top, value);
    }
  }
  top = RoundUp(top);

  std::vector<std::string> names;
  Json lines = Json::array();
  for (const Curve& curve : curves) {
    AddOnce(names, curve.name);
    std::string points;
    for (const auto& [seconds, value] : curve.points) {
      points += fmt::format("{:.1f},{:.1f} ", kLeft + (kRight - kLeft) * seconds / end,
                            kBottom - (kBottom - kTop) * value / top);
    }
    lines.push_back({{"name", curve.name},
                     {"colour", std::ranges::find(names, curve.name) - names.begin()},
                     {"points", points}});
  }
  return {{"title", title},
          {"top", Thousands(std::llround(top))},
          {"middle", Thousands(std::llround(top / 2))},
          {"end", Duration(end)},
          {"lines", lines},
          {"legend", names}};
}

// A single point shows nothing that the tables do not.
bool HasCourse(const Series& series) { return series.samples.size() > 1; }

Json LayOutChart(std::string_view title, const std::vector<Series>& progress,
                 double (*measure)(const Series::Sample&)) {
  std::vector<Curve> curves;
  for (const Series& series : progress) {
    if (!HasCourse(series)) continue;
    Curve& curve = curves.emplace_back(series.name);
    for (const Series::Sample& sample : series.samples)
      curve.points.emplace_back(sample.seconds, measure(sample));
  }
  return LayOutChart(title, curves);
}

// Only the report's own faults count, so that a baseline of more is comparable.
Curve FaultsFound(const Report& report, const Scoreboard& score) {
  std::vector<std::pair<double, double>> finds;
  for (const FaultScore& fault : score.faults) {
    if (std::ranges::count(report.score.faults, fault.name, &FaultScore::name) == 0) continue;
    for (const double seconds : fault.seconds) finds.emplace_back(seconds, 1.0 / fault.trials);
  }
  std::ranges::sort(finds);
  Curve curve = {ScoreLabel(report, score), {{0, 0}}};
  for (const auto& [seconds, share] : finds) {
    const double before = curve.points.back().second;
    curve.points.insert(curve.points.end(), {{seconds, before}, {seconds, before + share}});
  }
  return curve;
}

}  // namespace

Json LayOutTimeline(const Finding& finding) {
  const size_t hidden = finding.timeline.size() - std::min(finding.timeline.size(), kMaxSteps);
  std::set<Thread> threads = {Thread::kMain};
  std::vector<std::string> objects;
  for (const Step& step : std::span(finding.timeline).subspan(hidden)) {
    threads.insert(step.thread);
    for (const LedgerEntry& entry : step.ledger) threads.insert(entry.thread);
    for (const ObjectStatus& status : step.objects) {
      if (objects.size() < kMaxObjects) AddOnce(objects, status.name);
    }
  }

  Json rows = Json::array();
  std::map<std::string, const ObjectStatus*> latest;
  for (size_t i = 0; i < finding.timeline.size(); ++i) {
    const Step& step = finding.timeline[i];
    auto before = latest;
    for (const ObjectStatus& status : step.objects) {
      if (std::ranges::count(objects, status.name) > 0) latest[status.name] = &status;
    }
    if (i < hidden) continue;

    // The column says which thread, unless the line also names a runtime.
    std::string_view action = Trim(step.text);
    if (const std::string prefix = fmt::format("{} ", ThreadName(step.thread));
        action.starts_with(prefix)) {
      action = Trim(action.substr(prefix.size()));
    }
    Json thread_cells = Json::array();
    for (const Thread thread : threads) {
      std::vector<std::string> events;
      for (const LedgerEntry& entry : step.ledger) {
        if (entry.thread != thread || (entry.kind != LedgerEntry::Kind::kDeallocated &&
                                       entry.kind != LedgerEntry::Kind::kMade && !step.failed)) {
          continue;
        }
        AddOnce(events, fmt::format("{} {}", entry.object,
                                    LedgerEntry::kKindNames[static_cast<size_t>(entry.kind)]));
      }
      thread_cells.push_back({{"action", thread == step.thread ? action : ""}, {"events", events}});
    }
    Json object_cells = Json::array();
    for (const std::string& name : objects) {
      Json& cell = object_cells.emplace_back(ObjectCell(before[name], latest[name]));
      // What held before a step that fails may hold no more.
      if (step.failed && before[name] == latest[name]) cell["hint"] = "";
    }
    rows.push_back({{"number", i + 1},
                    {"style", step.failed      ? "failed"
                              : step.skipped   ? "skipped"
                              : step.operation ? ""
                                               : "closing"},
                    {"failed", step.failed},
                    {"note", step.skipped ? "skipped: " + step.note : step.note},
                    {"threads", thread_cells},
                    {"objects", object_cells}});
  }

  std::vector<std::string_view> names;
  for (const Thread thread : threads) names.push_back(ThreadName(thread));
  return {{"threads", names}, {"objects", objects}, {"rows", rows}, {"hidden", hidden}};
}

Json LayOutCharts(const Report& report) {
  if (!report.score.faults.empty()) {
    std::vector<Curve> curves = {FaultsFound(report, report.score)};
    if (!report.baseline_score.faults.empty())
      curves.push_back(FaultsFound(report, report.baseline_score));
    std::erase_if(curves, [](const Curve& curve) { return curve.points.size() == 1; });
    if (curves.empty()) return Json::array();
    return Json::array({LayOutChart("Faults found, in the mean of the trials", curves)});
  }
  const std::vector<Series>& progress = report.progress;
  if (std::ranges::none_of(progress, HasCourse)) return Json::array();
  using Sample = const Series::Sample&;
  return Json::array({
      LayOutChart("Coverage: edges of the runtime", progress,
                  [](Sample sample) -> double { return sample.edges; }),
      LayOutChart("Coverage: model transitions", progress,
                  [](Sample sample) -> double { return sample.transitions; }),
      LayOutChart("Throughput: cases a second on one core", progress,
                  [](Sample sample) { return sample.executions_per_second; }),
      LayOutChart("Largest worker, MiB", progress,
                  [](Sample sample) -> double { return sample.peak_memory >> 20; }),
  });
}

}  // namespace bridgefuzz
