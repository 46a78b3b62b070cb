#include "supervisor/build/project_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iterator>

#include "base/files.h"
#include "base/text.h"
#include "supervisor/build/header_map.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// Its name comes from its contents, since ccache sees only the flag.
std::string SaveHeaderMap(const HeaderMap& map, const Project& project) {
  const std::string bytes = PrintHeaderMap(map);
  const fs::path file = CacheOf(project) / (Fingerprint(bytes) + ".hmap");
  if (!fs::exists(file)) WriteFile(file, bytes);
  return file;
}

std::vector<std::string> HeaderMapFlags(const Project& project) {
  HeaderMaps maps = MapHeaders(project);
  // Without `headers`, a map never changes which file an include finds.
  if (project.headers.empty()) maps.last_resort.merge(maps.quoted);
  std::vector<std::string> flags;
  if (!maps.quoted.empty()) flags.push_back("-iquote" + SaveHeaderMap(maps.quoted, project));
  if (maps.last_resort.empty()) return flags;
  flags.push_back("-idirafter" + SaveHeaderMap(maps.last_resort, project));
  for (const auto& [name, header] : maps.last_resort)
    flags.push_back("--no-system-header-prefix=" + name);
  return flags;
}

}  // namespace

std::vector<std::string> ArgumentsFor(std::string_view step, const fs::path& tree) {
  // project/CMakeLists.txt writes these.
  const std::string text = ReadFile(tree / fmt::format("project-{}.txt", step));
  const std::vector<std::string_view> lines = Lines(text);
  return {lines.begin(), lines.end()};
}

fs::path CacheOf(const Project& project) {
  const fs::path all = Toolchain().parent_path() / "projects";
  const fs::path own = all / Fingerprint(project.file.native());
  const auto now = fs::file_time_type::clock::now();
  std::error_code ignored;  // Another command may be doing the same.
  fs::last_write_time(own, now, ignored);
  for (const fs::path& other : fs::directory_iterator(all, ignored)) {
    const auto used = fs::last_write_time(other, ignored);
    if (!ignored && used < now - std::chrono::days(30)) fs::remove_all(other, ignored);
  }
  return own;
}

CompileCommands::CompileCommands(const Project& project, const fs::path& tree)
    : flags_(ArgumentsFor("compile", tree)), without_arc_(project.sources_without_arc) {
  flags_.insert(flags_.begin(), "-Qunused-arguments");
  // Without the second, ARC leaks what an exception unwinds past.
  if (project.arc) flags_.insert(flags_.end(), {"-fobjc-arc", "-fobjc-arc-exceptions"});
  for (const fs::path& include : project.includes) flags_.push_back("-I" + include.string());
  std::ranges::copy(project.flags, std::back_inserter(flags_));
  std::ranges::copy(HeaderMapFlags(project), std::back_inserter(flags_));
}

std::vector<std::string> CompileCommands::ForSource(const fs::path& source) const {
  const bool is_c = source.extension() == ".m" || source.extension() == ".c";
  std::vector<std::string> command = {Tool(is_c ? "clang" : "clang++")};
  // A project has one list of flags for both languages.
  std::ranges::copy_if(flags_, std::back_inserter(command), [&](const std::string& flag) {
    return !flag.starts_with("-std=") || is_c == (flag.find("++") == std::string::npos);
  });
  if (std::ranges::count(without_arc_, source) > 0) command.emplace_back("-fno-objc-arc");
  return command;
}

std::vector<std::string> CompileCommands::ForHeaders() const {
  std::vector<std::string> command = flags_;
  command.insert(command.begin(), Tool("clang"));
  return command;
}

bool CompileCommands::UsesArc(const fs::path& source) const {
  const std::vector<std::string> command = ForSource(source);
  return std::find(command.rbegin(), command.rend(), "-fobjc-arc") <
         std::find(command.rbegin(), command.rend(), "-fno-objc-arc");
}

}  // namespace bridgefuzz
