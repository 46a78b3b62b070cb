#include "supervisor/search/progress.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/console.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

constexpr size_t kMostSamples = 120;
constexpr double kMinute = 60;

}  // namespace

void Progress::Count(const Configuration& configuration, const TargetSpec& target, size_t cases,
                     const Execution& execution) {
  session_.AddRun({.suite = "fuzz",
                   .cell = configuration.cell(),
                   .target = std::string(target.name),
                   .executions = cases,
                   .seconds = execution.seconds,
                   .lines = execution.lines});
  const std::scoped_lock lock(mutex_);
  Build& build = builds_[configuration.variant];
  build.peak_memory = std::max(build.peak_memory, execution.peak_memory);
  build.seconds += execution.seconds;
  build.cases += cases;
  cases_ += cases;
  for (size_t opcode = 0; opcode < execution.runs.size(); ++opcode)
    runs_[opcode] += execution.runs[opcode];
}

std::vector<uint64_t> Progress::runs() {
  const std::scoped_lock lock(mutex_);
  return runs_;
}

void Progress::Update(double seconds, double fraction) {
  const std::scoped_lock lock(mutex_);
  const CorpusTally tally = PublishTally(seconds);
  if (seconds >= sampled_at_ + sample_interval_) Sample(seconds);
  if (seconds >= saved_at_ + kMinute) {
    saved_at_ = seconds;
    session_.Checkpoint();
  }
  ShowProgress(fmt::format("{:3.0f}%  {:.0f}s  {} cases  {:.0f}/s  {} transitions  corpus +{}  {}",
                           100 * std::min(fraction, 1.0), seconds, Thousands(cases_),
                           cases_ / std::max(seconds, 1e-3),
                           Thousands(corpus_.features().CountCovered(Feature::kModelSpace)),
                           Thousands(tally.added), Counted(session_.finding_count(), "finding")));
}

void Progress::Finish(double seconds) {
  const std::scoped_lock lock(mutex_);
  PublishTally(seconds);
  Sample(seconds);
  EndProgress();
}

CorpusTally Progress::PublishTally(double seconds) {
  CorpusTally tally = corpus_.tally();
  last_minute_.push_back({seconds, cases_, tally.added});
  while (last_minute_.size() > 1 && last_minute_[1].seconds <= seconds - kMinute) {
    last_minute_.pop_front();
  }
  if (const Totals& then = last_minute_.front(); then.seconds <= seconds - kMinute) {
    tally.last_minute_cases = cases_ - then.cases;
    tally.last_minute_added = tally.added - then.added;
  }
  session_.Edit([&tally](Report& report) { report.corpus = tally; });
  return tally;
}

// Once a series is too long, every second sample goes, and new ones come half as often.
void Progress::Sample(double seconds) {
  sampled_at_ = seconds;
  const FeatureSet& features = corpus_.features();
  bool too_long = false;
  for (auto& [variant, build] : builds_) {
    if (build.cases == 0) continue;
    build.series.name = DescribeBuild(Configuration{kDefaultMode, variant}.cell());
    build.series.samples.push_back({seconds, features.CountCovered(workers_.SpaceOf(variant)),
                                    features.CountCovered(Feature::kModelSpace),
                                    build.cases / build.seconds, build.peak_memory});
    build.cases = build.seconds = 0;
    too_long |= build.series.samples.size() > kMostSamples;
  }
  if (too_long) sample_interval_ *= 2;
  session_.Edit([&](Report& report) {
    report.progress.clear();
    for (auto& [variant, build] : builds_) {
      bool keep = false;
      if (too_long)
        std::erase_if(build.series.samples, [&keep](const auto&) { return !(keep = !keep); });
      report.progress.push_back(build.series);
    }
  });
}

}  // namespace bridgefuzz
