#include "supervisor/session/locations.h"

#include <fmt/format.h>

#include "base/files.h"
#include "supervisor/git.h"
#include "supervisor/project_file.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// `merge` may run outside the project whose results it has.
fs::path ProjectFileOf(const Environment& environment) {
  if (CurrentProject().exists() || environment.project_file.empty()) return CurrentProject().file;
  return fs::path(environment.project_root) / environment.project_file;
}

Location LocationIn(const fs::path& folder, const fs::path& launcher, const fs::path& results,
                    const Environment& environment) {
  Location location{.launcher = launcher.has_parent_path() ? launcher : "." / launcher};
  if (!results.empty()) location.results = Shorten(results, folder);
  const fs::path project_file = ProjectFileOf(environment);
  if (!project_file.empty() && project_file != folder / kProjectFileName)
    location.config = Shorten(project_file, folder);
  return location;
}

}  // namespace

Home HomeOf(const Environment& environment) {
  const fs::path folder = ProjectFileOf(environment).parent_path();
  if (folder.empty()) return {Root(), "the root of bridgefuzz"};
  const std::string within = fs::path(environment.project_file).parent_path();
  return {folder, within.empty() ? "the project's folder"
                                 : fmt::format("{}/ of the project's repository", within)};
}

Location TypedLocation(const fs::path& results, const Environment& environment) {
  return LocationIn(fs::current_path(), Launcher(), results, environment);
}

Location StoredLocation(const fs::path& results, const Environment& environment) {
  const fs::path home = HomeOf(environment).path;
  const fs::path launcher = Root() / "bridgefuzz";
  const bool move_together = IsInside(Root(), RepositoryRoot(home));
  return LocationIn(home, move_together ? launcher.lexically_relative(home) : launcher, results,
                    environment);
}

void MoveArguments(std::vector<std::string>& arguments, const fs::path& from, const fs::path& to) {
  for (size_t i = 1; i < arguments.size(); ++i) {
    // Each flag of a finding has a value. An operand that is no file is a scenario's name.
    const bool is_name = arguments[i - 1].starts_with("--") && arguments[i - 1] != "--after";
    std::error_code unreadable;
    if (!is_name && !arguments[i].starts_with("--") && fs::exists(from / arguments[i], unreadable))
      arguments[i] = Shorten(from / arguments[i], to);
  }
}

}  // namespace bridgefuzz
