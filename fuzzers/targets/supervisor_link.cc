#include "fuzzers/targets/supervisor_link.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/errors.h"
#include "fuzzers/targets/subject.h"
#include "sanitizers/instrumentation.h"

namespace bridgefuzz {

SupervisorLink::SupervisorLink() : output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  // Ctrl-C reaches the whole process group, and it is the supervisor's to handle.
  std::signal(SIGINT, SIG_IGN);

  Send(protocol::Hello{subject::EngineVersion(), std::string(sanitizers::kSanitizer),
                       subject::Modes()});
}

void SupervisorLink::Send(const protocol::Message& message) {
  const std::string bytes = protocol::Encode(message);
  const std::scoped_lock lock(sending_);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t written = write(output_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) std::_Exit(EXIT_FAILURE);
    if (written > 0) rest.remove_prefix(written);
  }
}

std::optional<protocol::Message> SupervisorLink::Receive() {
  while (true) {
    if (auto message = protocol::TakeMessage(received_)) return message;
    std::array<char, 4096> chunk;
    const ssize_t size = read(STDIN_FILENO, chunk.data(), chunk.size());
    if (size == 0 || (size < 0 && errno != EINTR)) return std::nullopt;
    if (size > 0) received_.append(chunk.data(), size);
  }
}

Outcome RunOrRefuse(SupervisorLink* link, Executor& executor, const Case& input, Mode mode,
                    const RunOptions& options) {
  try {
    return executor.Run(input, mode, options);
  } catch (const InputError& error) {
    if (link == nullptr) throw;
    link->Send(protocol::Refusal{error.what()});
  } catch (const HarnessError& error) {
    if (link == nullptr) throw;
    link->Send(protocol::Refusal{error.what(), true});
  }
  std::_Exit(EXIT_FAILURE);
}

void ExitWithFailure(SupervisorLink* link, const Failure& failure, const std::string& details) {
  std::fprintf(stderr, "%s: %s\n%s", failure.check.c_str(), failure.title.c_str(), details.c_str());
  if (link == nullptr) std::abort();
  link->Send(protocol::CaseFailed{failure});
  std::_Exit(EXIT_FAILURE);
}

}  // namespace bridgefuzz
