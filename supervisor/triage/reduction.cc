#include "supervisor/triage/reduction.h"

#include <algorithm>
#include <utility>

#include "fuzzers/case/shrinker.h"

namespace bridgefuzz {
namespace {

constexpr int kFlakyTries = 4;
constexpr int kRateAttempts = 10;
constexpr double kRateSeconds = 6;
constexpr double kHistorySeconds = 120;

int Tries(const Reproducer& reproducer) { return reproducer.flaky ? kFlakyTries : 1; }

bool IsHang(const Failure& failure) { return failure.check == Check::kHang; }

}  // namespace

std::optional<Reproducer> Reducer::Confirm(const std::vector<Case>& cases, bool hung) {
  for (int i = 0; i < kFlakyTries; ++i) {
    Attempt attempt = Replayer(session_, variant_, {.impatient = hung}).RunAlone(cases);
    if (!attempt.failure) continue;
    return Reproducer{{cases.begin(), cases.begin() + attempt.cases}, std::move(attempt), i > 0};
  }
  return std::nullopt;
}

std::optional<Reproducer> Reducer::Try(std::vector<Case> cases, const Failure& failure, int tries,
                                       bool impatient) {
  for (int i = 0; i < tries; ++i) {
    Attempt attempt = Replayer(session_, variant_, {.impatient = impatient}).RunAlone(cases);
    if (!attempt.Prefer(FindingId(failure))) continue;
    cases.resize(attempt.cases);
    return Reproducer{std::move(cases), std::move(attempt), tries > 1};
  }
  return std::nullopt;
}

std::optional<Reproducer> Reducer::ConfirmWithHistory(const std::vector<Case>& history,
                                                      const Failure& failure) {
  const Clock::time_point deadline = SecondsFromNow(kHistorySeconds);
  std::optional<Reproducer> best;
  for (size_t length = 1; !best && length < history.size();) {
    length = std::min(length * 8, history.size());
    best = Try({history.end() - length, history.end()}, failure, 1);
  }
  if (!best) return std::nullopt;

  // Delta debugging. The last case may go too: a leak is found long after its cause.
  for (size_t chunk = best->cases.size() / 2; chunk > 0; chunk /= 2) {
    for (size_t begin = 0; begin < best->cases.size() && Clock::now() < deadline;) {
      std::vector<Case> rest = best->cases;
      rest.erase(rest.begin() + begin, rest.begin() + std::min(begin + chunk, rest.size()));
      std::optional<Reproducer> smaller = rest.empty() ? std::nullopt : Try(rest, failure, 1);
      if (smaller) {
        best = std::move(smaller);
      } else {
        begin += chunk;
      }
    }
  }
  return best;
}

Reproducer Reducer::Shrink(const Reproducer& reproducer, double seconds) {
  const Attempt& attempt = reproducer.attempt;
  if (reproducer.cases.size() == 1 && !attempt.at_exit) {
    if (auto shrunk = ShrinkWarm(reproducer, SecondsFromNow(seconds))) return *shrunk;
  }
  return ShrinkCold(reproducer, SecondsFromNow(seconds));
}

// Candidates share a process, which is many times faster. One may then fail only because of those
// before it, so the result has to prove itself alone.
std::optional<Reproducer> Reducer::ShrinkWarm(const Reproducer& reproducer,
                                              Clock::time_point deadline) {
  const Failure& failure = *reproducer.attempt.failure;
  Replayer warm(session_, variant_, {.impatient = IsHang(failure)});
  const auto still_fails = [&](const Case& candidate) {
    for (int i = 0; i < Tries(reproducer); ++i) {
      if (warm.Run(candidate).Prefer(FindingId(failure))) return true;
    }
    return false;
  };

  // What comes after the failing step never ran, and is the cheapest part to lose.
  Case start = reproducer.cases.front();
  const std::vector<Step>& timeline = reproducer.attempt.timeline;
  if (!timeline.empty() && timeline.back().failed && timeline.back().operation) {
    Case cut = start;
    cut.operations.resize(*timeline.back().operation + 1);
    RemoveOrphans(cut);
    if (still_fails(cut)) start = std::move(cut);
  }
  std::optional<Reproducer> shrunk =
      Try({ShrinkCase(start, still_fails, deadline).shrunk}, failure, kFlakyTries, IsHang(failure));
  if (shrunk) shrunk->flaky = reproducer.flaky;
  return shrunk;
}

Reproducer Reducer::ShrinkCold(Reproducer reproducer, Clock::time_point deadline) {
  const Failure failure = *reproducer.attempt.failure;
  for (size_t i = reproducer.cases.size(); i-- > 0;) {
    const auto still_fails = [&](const Case& candidate) {
      std::vector<Case> cases = reproducer.cases;
      cases[i] = candidate;
      const auto smaller = Try(cases, failure, Tries(reproducer), IsHang(failure));
      if (!smaller || smaller->cases.size() != cases.size()) return false;
      reproducer = *smaller;
      return true;
    };
    ShrinkCase(reproducer.cases[i], still_fails, deadline);
  }
  return reproducer;
}

Rate Reducer::Measure(const Reproducer& reproducer) {
  const Clock::time_point deadline = SecondsFromNow(kRateSeconds);
  Rate rate;
  while (rate.attempts < kRateAttempts && Clock::now() < deadline) {
    ++rate.attempts;
    rate.reproduced += Try(reproducer.cases, *reproducer.attempt.failure, 1).has_value();
  }
  return rate;
}

}  // namespace bridgefuzz
