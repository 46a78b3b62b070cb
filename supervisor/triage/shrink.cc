#include "supervisor/triage/shrink.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/session/case_files.h"
#include "supervisor/triage/suspects.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

constexpr double kDefaultShrinkSeconds = 120;
// A flaky case may pass in every configuration.
constexpr int kRounds = 4;
// Of the whole time. The first run cannot be cut short, and would be in vain if it left none.
constexpr double kLeastShare = 0.25;
// Of the whole time, for proving the result and measuring its rate.
constexpr double kClosingShare = 0.1;

void ShrinkAndSave(Session& session, Reducer& reducer, const Configuration& configuration,
                   const Reproducer& confirmed, double seconds, Clock::time_point deadline) {
  const std::filesystem::path& output = session.options().output;
  const double left = -SecondsSince(deadline) - seconds * kClosingShare;
  const Reproducer shrunk = reducer.Shrink(confirmed, std::max(left, seconds * kLeastShare));
  Rate rate = reducer.Measure(shrunk, deadline);
  if (rate.attempts == 0) rate = {1, 1};  // The run that proved it.

  const CaseFile saved{output, shrunk.cases.back(), std::nullopt};
  CompiledFinding compiled = Compile(session, "shrink", configuration, shrunk, rate, &saved);
  WriteFile(std::filesystem::absolute(output), compiled.attachments.at("shrunk.case"));
  FindSuspects(session, configuration, shrunk, compiled.finding, deadline);
  session.Record(std::move(compiled.finding), {});
  Print(fmt::format("shrunk {} to {}, in {}{}",
                    Counted(confirmed.cases.back().operations.size(), "operation"),
                    saved.parsed.operations.size(), output.string(),
                    shrunk.cut_short ? "; the time ran out, so it may shrink further" : ""));
}

}  // namespace

int ShrinkFile(const Options& options) {
  const CaseFile file = LoadCase(options.operands[0]);
  CheckOutputFile(options.output);
  Session session(options, "shrink", Session::Purpose::kCheck);
  const std::vector<Configuration> configurations = ConfigurationsFor(file, session);
  const double seconds = options.seconds.value_or(kDefaultShrinkSeconds);
  Clock::time_point deadline = SecondsFromNow(seconds);
  for (int round = 0; round < kRounds; ++round) {
    for (const Configuration& configuration : configurations) {
      if (round > 0 && Clock::now() >= deadline) break;
      const Clock::time_point before_build = Clock::now();
      session.binaries().Prepare({configuration.variant}, {kReplayBinary});
      deadline += Clock::now() - before_build;

      Reducer reducer(session, configuration.variant);
      std::optional<Reproducer> confirmed = reducer.RunOnce(configuration.Pin(file.parsed));
      if (!confirmed) continue;
      confirmed->flaky = round > 0;
      ShrinkAndSave(session, reducer, configuration, *confirmed, seconds, deadline);
      return 0;
    }
  }
  throw InputError(fmt::format("{} does not fail, so there is nothing to shrink{}",
                               file.path.string(),
                               options.faults.empty() ? "; does it need a --fault?" : ""));
}

}  // namespace bridgefuzz
