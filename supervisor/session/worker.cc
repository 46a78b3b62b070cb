#include "supervisor/session/worker.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "reports/sanitizer_log.h"
#include "supervisor/project_file.h"

namespace bridgefuzz {
namespace {

// The executor's own watchdog reports a stuck line well before this, with every thread's stack.
constexpr double kSilenceSeconds = 120;

}  // namespace

Worker::Worker(Session& session, const Variant& variant, const Launch& launch)
    : variant_(variant),
      name_("a worker of " + variant.Preset()),
      process_(launch, Process::Wiring::kPiped, log_path()) {
  const std::optional<protocol::Message> first = Receive();
  if (!first) {
    Wait();
    throw HarnessError(fmt::format("{} did not start:\n{}", name_, Abridge(Log(), 4000)));
  }
  if (variant.outside()) {
    session.NoteBridge(variant);
    return;  // The worker checks the bridge's own process as that starts.
  }
  const auto& hello = std::get<protocol::Hello>(*first);
  if (hello.sanitizer != (variant.sanitizer == "coverage" ? "none" : variant.sanitizer)) {
    throw HarnessError(fmt::format("{} has lost its instrumentation: its sanitizer is '{}'", name_,
                                   hello.sanitizer));
  }
  for (const Mode mode : kAllModes) {
    if (FindEngine(variant.engine)->Supports(mode) == (std::ranges::count(hello.modes, mode) > 0)) {
      continue;
    }
    throw HarnessError(fmt::format("{} has the wrong engine: V8 {}", name_, hello.engine_version));
  }
  session.NoteEngine(variant.engine, hello.engine_version);
}

void Worker::Send(const protocol::Message& message) { process_.Write(protocol::Encode(message)); }

std::optional<protocol::Message> Worker::Receive() {
  while (true) {
    if (auto message = protocol::TakeMessage(received_)) {
      const auto* refusal = std::get_if<protocol::Refusal>(&*message);
      if (refusal == nullptr) return message;
      throw InputError(WithLog(refusal->reason, WithoutFuzzerChatter(Log())));
    }
    const std::optional<std::string> bytes = process_.Read(SecondsFromNow(kSilenceSeconds));
    stuck_ = !bytes;
    if (!bytes || bytes->empty()) return std::nullopt;
    received_ += *bytes;
  }
}

std::optional<Failure> Worker::Wait() {
  process_.CloseInput();
  const std::optional<int> status =
      stuck_ ? std::nullopt : process_.Wait(SecondsFromNow(kSilenceSeconds));
  if (status == 0) return std::nullopt;
  if (!status) process_.Abort();
  return ExplainExit({status.value_or(0), !status, Log()}, name_, variant_);
}

std::string Worker::Log() const { return ReadFile(log_path()); }

// The process appends, so it goes on at the new end.
void Worker::ForgetLog() { std::filesystem::resize_file(log_path(), 0); }

std::string WithLog(const std::string& message, std::string_view log) {
  if (Trim(log).empty()) return message;
  return fmt::format("{}; it printed:\n{}", message, Printable(Abridge(Trim(log), 4000)));
}

Failure ExplainExit(const Completed& completed, const std::string& name, const Variant& variant) {
  if (completed.timed_out) {
    return {.check = Check::kHang,
            .title = "the process stopped responding",
            .signature = "no response",
            .expected = {}};
  }
  if (WasKilled(completed.status)) {
    throw HarnessError(fmt::format("{} was killed by signal {}", name, completed.status - 128));
  }
  if (const OutsideBridge* bridge = variant.outside()) {
    return ExplainDeath(completed.log, completed.status, {.bridge_prefix = bridge->spec.frames});
  }
  if (completed.status == 2 &&
      completed.log.find(CurrentProject().file.string() + ": ") != std::string::npos &&
      CurrentProject().exists()) {
    throw InputError(std::string(Lines(Trim(completed.log)).back()));
  }
  return ExplainDeath(completed.log, completed.status, {CurrentProject().sources});
}

}  // namespace bridgefuzz
