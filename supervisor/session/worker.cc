#include "supervisor/session/worker.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "reports/sanitizer_log.h"

namespace bridgefuzz {
namespace {

// The executor's own watchdog reports a stuck line well before this, with every thread's stack.
constexpr double kSilenceSeconds = 120;

}  // namespace

Worker::Worker(Session& session, const Variant& variant, const Launch& launch)
    : reader_(variant, launch),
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
      if (refusal != nullptr && refusal->is_ours) throw HarnessError(refusal->reason);
      if (refusal != nullptr) {
        throw InputError(WithLog(refusal->reason, WithoutFuzzerChatter(Log())));
      }
      NameMethods(*message);
      return message;
    }
    const std::optional<std::string> bytes = process_.Read(SecondsFromNow(kSilenceSeconds));
    stuck_ = !bytes;
    if (!bytes || bytes->empty()) return std::nullopt;
    received_ += *bytes;
  }
}

// The model's checks give the place of a retain or a release as the symbolizer has it.
void Worker::NameMethods(protocol::Message& message) const {
  if (auto* failed = std::get_if<protocol::CaseFailed>(&message)) {
    failed->failure.title = reader_.Title(failed->failure.title);
  } else if (auto* reply = std::get_if<protocol::Replayed>(&message)) {
    if (auto& failure = reply->outcome.failure) failure->title = reader_.Title(failure->title);
  }
}

std::vector<LoggedFailure> Worker::Wait() {
  process_.CloseInput();
  const std::optional<int> status =
      stuck_ ? std::nullopt : process_.Wait(SecondsFromNow(kSilenceSeconds));
  if (status == 0) return {};
  if (!status) process_.Abort();
  return reader_.Explain({status.value_or(0), !status, ReadFile(log_path())}, name_);
}

std::vector<LoggedFailure> Worker::AwaitDeath() {
  std::vector<LoggedFailure> failures = Wait();
  if (failures.empty()) failures.push_back({ExplainDeath("", 0), Log()});
  return failures;
}

std::string Worker::Log() const { return reader_.Log(ReadFile(log_path())); }

// The process appends, so it goes on at the new end.
void Worker::ForgetLog() { std::filesystem::resize_file(log_path(), 0); }

std::string WithLog(const std::string& message, std::string_view log) {
  if (Trim(log).empty()) return message;
  return fmt::format("{}; it printed:\n{}", message, Printable(Abridge(Trim(log), 4000)));
}

Failure ExplainExit(const Completed& completed, const std::string& name) {
  return LogReader(Variant()).Explain(completed, name).front().failure;
}

}  // namespace bridgefuzz
