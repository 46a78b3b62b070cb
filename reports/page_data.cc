#include "reports/page_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "reports/text.h"

namespace bridgefuzz {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxSteps = 200;
constexpr size_t kMaxObjects = 12;

// The plot area within the template's viewBox.
constexpr double kLeft = 52, kRight = 350, kTop = 10, kBottom = 150;

Json LifeCell(const ObjectStatus* before, const ObjectStatus* after) {
  const bool was_alive = before != nullptr && before->alive;
  if (after != nullptr && after->alive) {
    return {
        {"style", was_alive ? "alive" : "alive born"},
        {"text", !was_alive || before->count != after->count ? std::to_string(after->count) : ""},
        {"hint", fmt::format("count {}, {}", after->count,
                             ObjectStatus::kWrapperNames[static_cast<size_t>(after->wrapper)])}};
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
  return std::ceil(value / unit / 2) * 2 * unit;
}

std::string Duration(double seconds) {
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  return fmt::format("{:.3g} min", seconds / 60);
}

Json LayOutChart(std::string_view title, const std::vector<Series>& progress,
                 double (*measure)(const Series::Sample&)) {
  double end = 0.001;
  double top = 0;
  for (const Series& series : progress) {
    for (const Series::Sample& sample : series.samples) {
      end = std::max(end, sample.seconds);
      top = std::max(top, measure(sample));
    }
  }
  top = RoundUp(top);

  std::vector<std::string> names;
  Json lines = Json::array();
  for (const Series& series : progress) {
    AddOnce(names, series.name);
    std::string points;
    for (const Series::Sample& sample : series.samples) {
      const std::string point =
          fmt::format("{:.1f},{:.1f} ", kLeft + (kRight - kLeft) * sample.seconds / end,
                      kBottom - (kBottom - kTop) * measure(sample) / top);
      // With round caps, a line from a point to itself shows as a dot.
      points += series.samples.size() == 1 ? point + point : point;
    }
    lines.push_back({{"name", series.name},
                     {"colour", std::ranges::find(names, series.name) - names.begin()},
                     {"points", points}});
  }
  return {{"title", title},
          {"top", Thousands(std::llround(top))},
          {"middle", Thousands(std::llround(top / 2))},
          {"end", Duration(end)},
          {"lines", lines},
          {"legend", names}};
}

}  // namespace

Json LayOutSwimLanes(const Finding& finding) {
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

    // The lane says which thread, unless the line also names a runtime.
    std::string_view action = Trim(step.text);
    if (const std::string prefix = fmt::format("{} ", ThreadName(step.thread));
        action.starts_with(prefix)) {
      action = Trim(action.substr(prefix.size()));
    }
    Json lanes = Json::array();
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
      lanes.push_back({{"action", thread == step.thread ? action : ""}, {"events", events}});
    }
    Json lives = Json::array();
    for (const std::string& name : objects) lives.push_back(LifeCell(before[name], latest[name]));
    rows.push_back({{"number", i + 1},
                    {"style", step.failed      ? "failed"
                              : step.skipped   ? "skipped"
                              : step.operation ? ""
                                               : "closing"},
                    {"failed", step.failed},
                    {"note", step.skipped ? "skipped: " + step.note : step.note},
                    {"lanes", lanes},
                    {"lives", lives}});
  }

  std::vector<std::string_view> names;
  for (const Thread thread : threads) names.push_back(ThreadName(thread));
  return {{"threads", names}, {"objects", objects}, {"rows", rows}, {"hidden", hidden}};
}

Json LayOutCharts(const std::vector<Series>& progress) {
  if (progress.empty()) return Json::array();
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
