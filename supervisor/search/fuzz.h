#ifndef SUPERVISOR_SEARCH_FUZZ_H_
#define SUPERVISOR_SEARCH_FUZZ_H_

// What the flags of `fuzz` ask for: a campaign over cases, and then the parser targets.

#include <optional>
#include <vector>

#include "supervisor/build/matrix.h"
#include "supervisor/search/campaign.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// Fuzzes the configurations as the session's flags say, by default for `default_seconds`.
void Fuzz(Session& session, const std::vector<Configuration>& configurations,
          double default_seconds);

// Fuzzes as Fuzz() does, but only until the first failure, which it does not investigate.
std::optional<FirstFailure> FuzzUntilFailure(Session& session,
                                             const std::vector<Configuration>& configurations,
                                             uint64_t seed);

// Throws InputError for flags that Fuzz() cannot honour. For a command that does other work first.
void CheckFuzzFlags(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_FUZZ_H_
