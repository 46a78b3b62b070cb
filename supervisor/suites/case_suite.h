#ifndef SUPERVISOR_SUITES_CASE_SUITE_H_
#define SUPERVISOR_SUITES_CASE_SUITE_H_

#include <functional>
#include <string>
#include <vector>

#include "supervisor/session/case_files.h"
#include "supervisor/session/replayer.h"

namespace bridgefuzz {

struct CaseJob {
  const CaseFile* file;
  Configuration configuration;
};

// Runs many cases in a few warm processes, on all jobs. Each failure becomes a finding, confirmed
// in a fresh process but not shrunk. `on_attempt` is called for each job, from any thread.
void RunCases(Session& session, const std::string& suite, const std::vector<CaseJob>& jobs,
              const ReplaySettings& settings = {.trace = false},
              const std::function<void(const CaseJob&, const Attempt&)>& on_attempt = {});

// Each case in those of the configurations that its `mode` and `engine` lines allow.
std::vector<CaseJob> JobsFor(const std::vector<CaseFile>& files,
                             const std::vector<Configuration>& configurations);

// Runs the seeds and regressions.
void RunCommittedCases(Session& session, const std::vector<Configuration>& configurations);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_CASE_SUITE_H_
