#ifndef FUZZERS_TARGETS_SUPERVISOR_LINK_H_
#define FUZZERS_TARGETS_SUPERVISOR_LINK_H_

#include <mutex>
#include <optional>
#include <string>

#include "fuzzers/case/outcome.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/targets/protocol.h"

namespace bridgefuzz {

// A worker's end of the protocol. It takes over standard input and output, so whatever else the
// process prints joins its log. It says Hello as it starts.
class SupervisorLink {
 public:
  SupervisorLink();

  // From any thread. Ends the process if the supervisor is gone.
  void Send(const protocol::Message& message);

  // Nothing once the supervisor has closed the input, or died.
  std::optional<protocol::Message> Receive();

 private:
  std::mutex sending_;
  int output_;
  std::string received_;
};

// Executor::Run(), which ends the process after a Refusal.
Outcome RunOrRefuse(SupervisorLink* link, Executor& executor, const Case& input, Mode mode,
                    const RunOptions& options = {});

// Prints the failure and `details`, tells the supervisor if there is one, and ends the process.
// Alone it aborts, so that libFuzzer saves the input and a debugger stops.
[[noreturn]] void ExitWithFailure(SupervisorLink* link, const Failure& failure,
                                  const std::string& details = {});

}  // namespace bridgefuzz

#endif  // FUZZERS_TARGETS_SUPERVISOR_LINK_H_
