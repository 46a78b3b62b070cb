#ifndef SUPERVISOR_SESSION_WORKER_H_
#define SUPERVISOR_SESSION_WORKER_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/process.h"
#include "base/scratch.h"
#include "fuzzers/case/outcome.h"
#include "fuzzers/targets/protocol.h"
#include "supervisor/session/log_reader.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// The supervisor's end of the protocol, for one process.
class Worker {
 public:
  // Throws HarnessError unless the process starts, and is the build that `variant` names.
  Worker(Session& session, const Variant& variant, const Launch& launch);

  void Send(const protocol::Message& message);

  // Nothing if the process has ended, or is stuck: ask Wait() why. Throws InputError if an outside
  // bridge cannot be used.
  std::optional<protocol::Message> Receive();

  // Closes its input, and says what went wrong: nothing, one failure, or one for each leak. Throws
  // HarnessError if someone else killed it.
  std::vector<LoggedFailure> Wait();
  // The same for one that should have lived on, so there is a failure.
  std::vector<LoggedFailure> AwaitDeath();

  // What it has printed since ForgetLog().
  std::string Log() const;
  void ForgetLog();

 private:
  std::filesystem::path log_path() const { return scratch_.path() / "log"; }

  void NameMethods(protocol::Message& message) const;

  const LogReader reader_;
  const std::string name_;
  const ScratchFolder scratch_;
  Process process_;
  std::string received_;
  bool stuck_ = false;
};

// `message`, and what the process printed, if anything.
std::string WithLog(const std::string& message, std::string_view log);

// The first failure of LogReader::Explain(), for a process that runs none of a project's code.
Failure ExplainExit(const Completed& completed, const std::string& name);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_WORKER_H_
