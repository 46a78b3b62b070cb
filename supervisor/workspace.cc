#include "supervisor/workspace.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <cstdlib>

#include "base/errors.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "sanitizers/suppressions.h"
#include "supervisor/project_file.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

std::string Variable(const char* name, std::string_view otherwise = {}) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : std::string(otherwise);
}

utsname System() {
  utsname system = {};
  uname(&system);
  return system;
}

void NoteProject(const Project& project, Environment& environment) {
  const fs::path root = RepositoryRoot(project.folder());
  environment.project_root = root;
  environment.project_file = project.file.lexically_relative(root);
  const Revision revision = RevisionOf(root);
  if (revision.commit == Revision().commit) return;
  environment.project_commit = revision.commit;
  environment.project_modified = revision.modified || !IsTracked(root, project.file);
}

}  // namespace

const fs::path& Root() {
  static const fs::path root = Variable("BRIDGEFUZZ_ROOT", fs::current_path().string());
  return root;
}

bool IsArchive() { return fs::is_directory(Root() / "prebuilt"); }

const Manifest* OwnManifest() {
  if (!IsArchive()) return nullptr;
  static const Manifest manifest = ReadManifest(Root());
  return &manifest;
}

Revision OwnRevision() { return IsArchive() ? OwnManifest()->revision : RevisionOf(Root()); }

std::string DescribeVersion() {
  const Revision revision = OwnRevision();
  std::string text =
      fmt::format("bridgefuzz {:.12}{}", revision.commit, revision.modified ? " (modified)" : "");
  if (const Manifest* archive = OwnManifest()) text += "\nan archive of " + archive->Describe();
  return text;
}

void RequireCheckout(std::string_view purpose) {
  if (!IsArchive()) return;
  throw InputError(fmt::format("{} needs a checkout; this archive has no sources", purpose));
}

std::string Launcher() {
  const std::string typed = Variable("BRIDGEFUZZ_LAUNCHER", (Root() / "bridgefuzz").string());
  return typed.find('/') == std::string::npos ? "./" + typed : typed;
}

fs::path OutFolder() { return OutFolderOf(CurrentProject().file); }

fs::path OutFolderOf(const fs::path& project_file) {
  if (!project_file.empty()) return fs::absolute(project_file).parent_path() / "out";
  return (IsArchive() ? fs::current_path() : Root()) / "out";
}

const fs::path& Toolchain() {
  static const fs::path prefix =
      IsArchive() ? OutputOf({{Root() / "setup" / "install", "toolchain"}}) : BRIDGEFUZZ_TOOLCHAIN;
  return prefix;
}

fs::path Tool(std::string_view name) {
  const bool bundled = IsArchive() && name == "llvm-symbolizer";
  return (bundled ? Root() / "prebuilt" / "tools" : Toolchain()) / "bin" / name;
}

void GatherDebugInfo(const fs::path& binary) {
  OutputOf({{Root() / "setup" / "debug-info", binary}});
}

fs::path Jasmine() {
  if (!IsArchive()) OutputOf({{Root() / "setup" / "npm"}});
  return Root() / "node_modules/jasmine-core/lib/jasmine-core/jasmine.js";
}

fs::path RegressionFolder() {
  return CurrentProject().exists() ? CurrentProject().regressions
                                   : Root() / "corpora" / "regressions";
}

std::vector<fs::path> CommittedCases() {
  std::vector<fs::path> cases;
  if (CurrentProject().exists() && fs::exists(RegressionFolder()))
    cases = FindFiles(RegressionFolder(), ".case");
  // A short run loads only the first few, so those that were written on purpose come first.
  for (const char* folder : {"regressions", "seeds", "fuzzed"}) {
    for (const fs::path& path : FindFiles(Root() / "corpora" / folder, ".case"))
      cases.push_back(path);
  }
  return cases;
}

void RefuseCommittedFolder(const fs::path& folder, std::string_view flag) {
  for (const fs::path& reviewed : {Root() / "corpora", RegressionFolder()}) {
    if (!IsInside(fs::weakly_canonical(fs::absolute(folder)), reviewed)) continue;
    throw InputError(fmt::format("{}: {}/ is for reviewed cases; name another folder", flag,
                                 reviewed.filename().string()));
  }
}

std::string OperatingSystem() {
  const std::string name = System().sysname;
  return name == "Darwin" ? "macOS" : name;
}

Environment CurrentEnvironment() {
  Environment environment;
  environment.os = OperatingSystem();
  environment.arch = System().machine;
  environment.compiler =
      fmt::format("clang {}.{}.{}", __clang_major__, __clang_minor__, __clang_patchlevel__);
  const Revision revision = OwnRevision();
  environment.commit = revision.commit;
  environment.modified = revision.modified;
  if (CurrentProject().exists()) NoteProject(CurrentProject(), environment);
  for (const char* rules : {sanitizers::kLeakSuppressions, sanitizers::kRaceSuppressions,
                            sanitizers::kLibrarySuppressions}) {
    for (const std::string_view rule : Lines(rules)) environment.suppressions.emplace_back(rule);
  }
  for (const auto& [rule, reason] : CurrentProject().suppressions) {
    environment.suppressions.push_back(fmt::format("{} ({})", rule, reason));
  }
  for (const char* name : {"ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (!Variable(name).empty()) environment.sanitizer_options[name] = Variable(name);
  }
  return environment;
}

}  // namespace bridgefuzz
