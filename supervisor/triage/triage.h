#ifndef SUPERVISOR_TRIAGE_TRIAGE_H_
#define SUPERVISOR_TRIAGE_TRIAGE_H_

// Turns failures into findings.

#include <string>
#include <vector>

#include "supervisor/session/case_files.h"
#include "supervisor/session/session.h"
#include "supervisor/triage/reduction.h"

namespace bridgefuzz {

// Together with confirming, measuring and finding suspects, a finding is ready within half a
// minute.
inline constexpr double kShrinkSeconds = 18;

// A failure in a process that may have run other cases before.
struct FailedRun {
  std::string suite;
  Configuration configuration;
  std::vector<Case> history;  // Each names one mode. The last one was running.
  Failure failure;
  std::string log;
  const CaseFile* file = nullptr;  // If it is a file of the user's, which is not shrunk.
  std::string_view target = {};    // If it was fuzzed.
};

// Whether the known findings list it, by its ID or its former one.
bool IsAccepted(const Session& session, const Failure& failure);
// If only its former ID accepts it, names the one to write instead.
void WarnOfFormerId(Session& session, const Failure& failure);

// For the first sighting of an ID: confirms, shrinks, measures, explains and records it. What
// cannot be confirmed is recorded as flaky, and what an interruption leaves no time for as
// unconfirmed.
void Investigate(Session& session, const FailedRun& failed);

// A finding and its files, for Session::Record(). If the session saves nothing, the command that
// reproduces it names `file`.
struct CompiledFinding {
  Finding finding;
  Attachments attachments;
};
CompiledFinding Compile(Session& session, const std::string& suite,
                        const Configuration& configuration, const Reproducer& reproducer, Rate rate,
                        const CaseFile* file = nullptr);

// Records the failure of something that is not a case, such as a spec, unless its ID is taken.
void RecordOther(Session& session, Finding finding, Attachments attachments = {});

// Replays each finding of --baseline that this run has not seen. It is gone if it passes, and
// otherwise a finding again.
void RecheckBaseline(Session& session);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_TRIAGE_H_
