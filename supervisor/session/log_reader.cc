#include "supervisor/session/log_reader.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "reports/log_text.h"
#include "reports/method_names.h"
#include "reports/sanitizer_log.h"
#include "supervisor/project_file.h"

namespace bridgefuzz {
namespace {

// A library does not change while a command runs.
const MethodNames& MethodsOf(const std::filesystem::path& library) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, MethodNames> read;
  const std::scoped_lock lock(mutex);
  if (!read.contains(library)) read[library] = MethodNames(ReadFile(library));
  return read[library];
}

}  // namespace

LogReader::LogReader(Variant variant, const Launch& launch) : variant_(std::move(variant)) {
  const auto folder = launch.environment.find(kProjectBuildVariable);
  if (folder != launch.environment.end() && !CurrentProject().sources.empty()) {
    library_ = std::filesystem::path(folder->second) / kProjectLibrary;
  }
}

OwnCode LogReader::own_code() const {
  static const std::filesystem::path root = CurrentEnvironment().project_root;
  if (const OutsideBridge* bridge = variant_.outside()) {
    return {.bridge_prefix = bridge->spec.frames, .project_root = root};
  }
  return {.sources = CurrentProject().sources, .project_root = root};
}

std::vector<LoggedFailure> LogReader::Explain(const Completed& completed,
                                              const std::string& name) const {
  if (completed.timed_out) {
    return {
        {{Check::kHang, "the process stopped responding", "no response", {}}, Log(completed.log)}};
  }
  if (WasKilled(completed.status)) {
    throw HarnessError(fmt::format("{} was killed by signal {}", name, completed.status - 128));
  }
  if (completed.status == 2 && !variant_.outside() && CurrentProject().exists() &&
      Contains(completed.log, CurrentProject().file.string() + ": ")) {
    throw InputError(std::string(Lines(Trim(completed.log)).back()));
  }
  const Failure first = ExplainDeath(completed.log, completed.status, own_code());
  std::vector<LoggedFailure> failures = {{first, completed.log}};
  if (IsMemoryLeak(first)) failures = ParseLeaks(completed.log, own_code());
  for (auto& [failure, log] : failures) {
    failure.title = Title(failure.title);
    log = Log(log);
  }
  return failures;
}

std::string LogReader::Log(std::string_view log) const {
  return library_.empty() ? std::string(log) : MethodsOf(library_).Apply(WithCallersInOrder(log));
}

std::string LogReader::Title(std::string_view title) const {
  if (library_.empty()) return std::string(title);
  return MethodsOf(library_).Apply(WithShortPlaces(title, own_code()));
}

}  // namespace bridgefuzz
