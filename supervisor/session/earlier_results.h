#ifndef SUPERVISOR_SESSION_EARLIER_RESULTS_H_
#define SUPERVISOR_SESSION_EARLIER_RESULTS_H_

#include <functional>
#include <string>

#include "supervisor/options.h"

namespace bridgefuzz {

// Runs a command so that no earlier verdict can pass for its own, however it ends.
//
// First the reports in --out are removed, or for a campaign without --out, the link out/latest.
// They are put back if the command writes none of its own, and has either refused its input or had
// nothing to do. Any exception but an InputError is added to the reports, and passes.
int ReplaceEarlierResults(Options options, const std::string& command, bool is_campaign,
                          const std::function<int(const Options&)>& run);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_EARLIER_RESULTS_H_
