#include "supervisor/triage/reduction.h"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <utility>

#include "fuzzers/case/repeats.h"
#include "fuzzers/case/shrinker.h"

namespace bridgefuzz {
namespace {

constexpr int kFlakyTries = 4;
constexpr int kRateAttempts = 10;
constexpr double kRateSeconds = 6;
constexpr double kHistorySeconds = 120;
constexpr size_t kLongestShortCase = 500;

int Tries(const Reproducer& reproducer) { return reproducer.flaky ? kFlakyTries : 1; }

bool IsHang(const Failure& failure) { return failure.check == Check::kHang; }

// Its lines cost more than its process does, and tracing would multiply that.
bool IsLong(const Case& input) { return ExpandedSize(input) > kLongestShortCase; }

ShrinkHints HintsOf(const Case& failing, const Attempt& attempt) {
  ShrinkHints hints{.failing_line = attempt.failure->operation};
  // Only its timeline tells where a process died.
  if (!hints.failing_line && !attempt.timeline.empty() && attempt.timeline.back().failed) {
    hints.failing_line = attempt.timeline.back().operation;
  }
  std::string title = attempt.failure->title;
  std::ranges::replace_if(
      title, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '-'; }, ' ');
  std::istringstream words(title);
  for (std::string word; words >> word;) {
    const auto name = std::ranges::find(failing.names, word, &Name::text);
    if (name != failing.names.end()) {
      hints.named.insert(static_cast<NameId>(name - failing.names.begin()));
    }
  }
  return hints;
}

}  // namespace

void Reducer::NotePace(const Case& input, Clock::time_point start) {
  if (!IsLong(input)) return;
  per_line_ =
      std::max(per_line_, (Clock::now() - start) / static_cast<int64_t>(ExpandedSize(input)));
}

Clock::time_point Reducer::EndOf(const Case& input, Clock::time_point start) const {
  return IsLong(input) ? start + per_line_ * static_cast<int64_t>(ExpandedSize(input)) : start;
}

Attempt Reducer::RunAlone(const std::vector<Case>& cases, bool impatient) {
  const Clock::time_point start = Clock::now();
  Attempt attempt =
      Replayer(session_, variant_, {.trace = !IsLong(cases.back()), .impatient = impatient})
          .RunAlone(cases);
  NotePace(cases.back(), start);
  return attempt;
}

std::optional<Reproducer> Reducer::RunOnce(const Case& input) {
  Attempt attempt = RunAlone({input}, false);
  if (!attempt.failure) return std::nullopt;
  return Reproducer{{input}, std::move(attempt)};
}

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
    Attempt attempt = RunAlone(cases, impatient);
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
  const Clock::time_point deadline = SecondsFromNow(seconds);
  if (reproducer.cases.size() == 1 && !reproducer.attempt.at_exit) {
    if (auto shrunk = ShrinkWarm(reproducer, deadline)) return *shrunk;
  }
  // Should the warm result have failed its proof, all that time was in vain.
  return ShrinkCold(reproducer, std::max(deadline, SecondsFromNow(seconds / 4)));
}

// Candidates share a process, which is many times faster. One may then fail only because of those
// before it, so the result has to prove itself alone.
std::optional<Reproducer> Reducer::ShrinkWarm(const Reproducer& reproducer,
                                              Clock::time_point deadline) {
  const Failure& failure = *reproducer.attempt.failure;
  Replayer warm(session_, variant_, {.trace = false, .impatient = IsHang(failure)});
  std::optional<Case> unproved;
  const auto still_fails = [&](const Case& candidate) {
    for (int i = 0; i < Tries(reproducer) && (i == 0 || Clock::now() < deadline); ++i) {
      const Clock::time_point start = Clock::now();
      Attempt attempt = warm.Run(candidate);
      NotePace(candidate, start);
      if (!attempt.Prefer(FindingId(failure))) continue;
      unproved = candidate;
      return true;
    }
    return false;
  };
  ShrinkHints hints = HintsOf(reproducer.cases.front(), reproducer.attempt);
  hints.has_time_for = [&](const Case& candidate) {
    return EndOf(unproved ? *unproved : candidate, EndOf(candidate, Clock::now())) < deadline;
  };
  const bool finished =
      ShrinkCase(reproducer.cases.front(), still_fails, deadline, std::move(hints)).finished;

  std::optional<Reproducer> shrunk =
      unproved ? Try({*unproved}, failure, kFlakyTries, IsHang(failure)) : reproducer;
  if (!shrunk) return std::nullopt;
  shrunk->flaky = reproducer.flaky;
  shrunk->cut_short = !finished;
  return shrunk;
}

Reproducer Reducer::ShrinkCold(Reproducer reproducer, Clock::time_point deadline) {
  const Failure failure = *reproducer.attempt.failure;
  bool finished = true;
  for (size_t i = reproducer.cases.size(); i-- > 0;) {
    const auto still_fails = [&](const Case& candidate) {
      std::vector<Case> cases = reproducer.cases;
      cases[i] = candidate;
      const auto smaller = Try(cases, failure, Tries(reproducer), IsHang(failure));
      if (!smaller || smaller->cases.size() != cases.size()) return false;
      reproducer = *smaller;
      return true;
    };
    const bool is_last = i + 1 == reproducer.cases.size();
    ShrinkHints hints = is_last ? HintsOf(reproducer.cases[i], reproducer.attempt) : ShrinkHints();
    hints.has_time_for = [&](const Case& candidate) {
      return EndOf(candidate, Clock::now()) < deadline;
    };
    finished &= ShrinkCase(reproducer.cases[i], still_fails, deadline, std::move(hints)).finished;
  }
  reproducer.cut_short = !finished;
  return reproducer;
}

Rate Reducer::Measure(const Reproducer& reproducer) {
  return Measure(reproducer, Clock::time_point::max());
}

Rate Reducer::Measure(const Reproducer& reproducer, Clock::time_point deadline) {
  const Clock::time_point enough = SecondsFromNow(kRateSeconds);
  Rate rate;
  while (rate.attempts < kRateAttempts && Clock::now() < enough &&
         EndOf(reproducer.cases.back(), Clock::now()) < deadline) {
    ++rate.attempts;
    rate.reproduced += Try(reproducer.cases, *reproducer.attempt.failure, 1).has_value();
  }
  return rate;
}

}  // namespace bridgefuzz
