#ifndef CLI_CAMPAIGN_H_
#define CLI_CAMPAIGN_H_

#include <vector>

#include "cli/matrix.h"
#include "cli/session.h"

namespace bridgefuzz {

// Fuzzes the configurations as the session's flags say, by default for `default_seconds`.
void Fuzz(Session& session, const std::vector<Configuration>& configurations,
          double default_seconds);

// Throws InputError for flags that Fuzz() cannot honour. For a command that does other work first.
void CheckFuzzFlags(const Options& options);

}  // namespace bridgefuzz

#endif  // CLI_CAMPAIGN_H_
