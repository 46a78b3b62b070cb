#ifndef SUPERVISOR_SESSION_WORKER_H_
#define SUPERVISOR_SESSION_WORKER_H_

#include <cstddef>
#include <optional>
#include <string>

#include "base/process.h"
#include "base/scratch.h"
#include "fuzzers/case/outcome.h"
#include "fuzzers/targets/protocol.h"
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

  // Closes its input, and says what went wrong, if anything did. Throws HarnessError if someone
  // else killed it.
  std::optional<Failure> Wait();

  // What it has printed since ForgetLog().
  std::string Log() const;
  void ForgetLog();

 private:
  std::filesystem::path log_path() const { return scratch_.path() / "log"; }

  const Variant variant_;
  const std::string name_;
  const ScratchFolder scratch_;
  Process process_;
  std::string received_;
  bool stuck_ = false;
};

// `message`, and what the process printed, if anything.
std::string WithLog(const std::string& message, std::string_view log);

// Why a process that was meant to succeed did not. Throws HarnessError if someone killed it.
Failure ExplainExit(const Completed& completed, const std::string& name,
                    const Variant& variant = {});

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SESSION_WORKER_H_
