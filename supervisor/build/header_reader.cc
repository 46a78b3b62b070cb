#include "supervisor/build/header_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "project/api_json.h"
#include "supervisor/build/project_flags.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

fs::path ReaderTree() { return Root() / "build" / "release-14"; }

const fs::path& ReaderProgram() {
  static const fs::path program = [] {
    RequireCheckout("a project with headers");
    if (RunAttached({{Root() / "setup" / "build", "release-14", "read_headers"}}) != 0)
      throw HarnessError("could not build read_headers");
    return ReaderTree() / "bin" / "read_headers";
  }();
  return program;
}

// Differs once the reader, its arguments or a file that it read has changed.
std::string StampOf(const Launch& reading, const api::Api& api) {
  std::string state =
      fmt::format("{}\n{}", fmt::join(reading.arguments, "\n"),
                  fs::last_write_time(ReaderProgram()).time_since_epoch().count());
  for (const std::string& input : api.inputs)
    state += fs::is_regular_file(input) ? Fingerprint(ReadFile(input)) : "gone";
  return Fingerprint(state);
}

// The file has the stamp on its first line, and then the reader's output.
std::optional<api::Api> RecallApi(const fs::path& file, const Launch& reading) try {
  const std::string text = ReadFile(file);
  const size_t end = text.find('\n');
  api::Api api = api::FromJson(text.substr(end + 1));
  return text.substr(0, end) == StampOf(reading, api) ? std::optional(std::move(api)) : std::nullopt;
} catch (const std::runtime_error&) {
  return std::nullopt;  // There is none yet, or it is from another release.
}

}  // namespace

api::Api ReadApi(const Project& project) {
  Launch reading = {.arguments = {ReaderProgram()}, .directory = project.folder()};
  std::ranges::copy(project.headers, std::back_inserter(reading.arguments));
  reading.arguments.emplace_back("--");
  std::ranges::copy(CompileCommands(project, ReaderTree()).ForHeaders(),
                    std::back_inserter(reading.arguments));
  const fs::path saved = CacheOf(project) / "api";
  if (std::optional<api::Api> api = RecallApi(saved, reading)) return *std::move(api);

  const auto start = fs::file_time_type::clock::now();
  const std::string json = OutputOf(reading);
  api::Api api = api::FromJson(json);
  if (api.failures.size() == project.headers.size()) {
    throw ProjectError(fmt::format("native: could not read {}:\n{}",
                                   Shorten(api.failures.front().header).string(),
                                   Abridge(api.failures.front().diagnostics, 6000)));
  }
  // A header may have failed for want of a file, and a file may have changed since it was read.
  const auto is_newer = [&](const std::string& input) { return fs::last_write_time(input) > start; };
  const std::string stamp = StampOf(reading, api);
  if (api.failures.empty() && std::ranges::none_of(api.inputs, is_newer))
    WriteFile(saved, stamp + "\n" + json);
  return api;
}

}  // namespace bridgefuzz
