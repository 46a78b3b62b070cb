#ifndef SUPERVISOR_SEARCH_CAMPAIGN_H_
#define SUPERVISOR_SEARCH_CAMPAIGN_H_

#include <optional>
#include <vector>

#include "supervisor/build/matrix.h"
#include "supervisor/session/session.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {

// Fuzzes the configurations as the session's flags say, by default for `default_seconds`.
void Fuzz(Session& session, const std::vector<Configuration>& configurations,
          double default_seconds);

struct FirstFailure {
  Suspect suspect;
  double seconds;  // By the clock, from before the first worker started.
};

// Fuzzes as Fuzz() does, but for at most --time by the clock, and investigates nothing.
std::optional<FirstFailure> FuzzUntilFailure(Session& session,
                                             const std::vector<Configuration>& configurations,
                                             uint64_t seed);

// Throws InputError for flags that Fuzz() cannot honour. For a command that does other work first.
void CheckFuzzFlags(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_CAMPAIGN_H_
