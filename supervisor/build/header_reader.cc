#include "supervisor/build/header_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <regex>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "project/api_json.h"
#include "supervisor/build/build_trees.h"
#include "supervisor/build/compiler.h"
#include "supervisor/build/project_flags.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

const fs::path& ReaderProgram() {
  static const fs::path program = [] {
    if (!IsArchive() &&
        RunAttached({{Root() / "setup" / "build", "release-14", "read_headers"}}) != 0) {
      throw HarnessError("could not build read_headers");
    }
    return fs::canonical(ReaderTree() / "bin" / "read_headers");
  }();
  return program;
}

Launch Reading(const Project& project, std::vector<std::string> arguments,
               const std::vector<std::string>& compiler) {
  arguments.insert(arguments.begin(), ReaderProgram());
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), compiler.begin(), compiler.end());
  return {.arguments = std::move(arguments), .directory = project.folder()};
}

// Differs once the reader, its arguments or a file that it read has changed.
std::string StampOf(const Launch& reading, const api::Api& api) {
  std::string state = fmt::format("{}\n{}", fmt::join(reading.arguments, "\n"),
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
  return text.substr(0, end) == StampOf(reading, api) ? std::optional(std::move(api))
                                                      : std::nullopt;
} catch (const std::runtime_error&) {
  return std::nullopt;  // There is none yet, or it is from another release.
}

// Spares most code that counts by hand, or holds no object, the need for libclang.
bool MayRelyOnArc(const std::string& text) {
  static const std::regex kCounts(R"(\s(retain|release|autorelease|dealloc)\s*\])");
  static const std::regex kHolds(R"(\w\s*=\s*[\[@^]|\(\^|[Bb]lock|@property|dealloc|__bridge_)");
  bool holds = false;
  for (const std::string_view whole : Lines(text)) {
    const std::string line(whole.substr(0, std::min<size_t>(whole.find("//"), 1000)));
    if (std::regex_search(line, kCounts)) return false;
    holds = holds || std::regex_search(line, kHolds);
  }
  return holds;
}

}  // namespace

fs::path ReaderTree() { return BuildTree("release-14"); }

api::Api ReadApi(const Project& project) {
  const Launch reading = Reading(project, {project.headers.begin(), project.headers.end()},
                                 CompileCommands(project, ReaderTree()).ForHeaders());
  const fs::path saved = CacheOf(project) / "api";
  if (std::optional<api::Api> api = RecallApi(saved, reading)) return *std::move(api);

  const auto start = fs::file_time_type::clock::now();
  const std::string json = OutputOf(reading);
  api::Api api = api::FromJson(json);
  if (api.failures.size() == project.headers.size()) {
    const auto& [header, diagnostics] = api.failures.front();
    throw ProjectError(DescribeFailure("read " + Shorten(header).string(),
                                       AdviseOnCompiling(diagnostics, project.arc), diagnostics));
  }
  // A header may have failed for want of a file, and a file may have changed since it was read.
  const auto is_newer = [&](const std::string& input) {
    return fs::last_write_time(input) > start;
  };
  const std::string stamp = StampOf(reading, api);
  if (api.failures.empty() && std::ranges::none_of(api.inputs, is_newer))
    WriteFile(saved, stamp + "\n" + json);
  return api;
}

headers::SignOfArc ReadSignOfArc(const Project& project, const fs::path& source) {
  if (!MayRelyOnArc(ReadFile(source))) return {};
  const std::string said =
      OutputOf(Reading(project, {"--sign-of-arc", source},
                       CompileCommands(project, ReaderTree()).ForSource(source)));
  const std::vector<std::string_view> lines = Lines(said);
  if (lines.size() != 3) return {};
  return {lines[0] == "proof", Shorten(lines[1]), std::string(lines[2])};
}

}  // namespace bridgefuzz
