#include "supervisor/build/binaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/words.h"
#include "sanitizers/history.h"
#include "supervisor/build/build_trees.h"
#include "supervisor/build/outside_launch.h"
#include "supervisor/build/project_build.h"
#include "supervisor/project_file.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// "fuzz_external" for "fuzz_cases"
std::string OutsideCounterpart(const std::string& name) {
  return name.substr(0, name.find('_')) + "_external";
}

// The path inside an archive's binaries is that of the machine that built them.
void UseArchivedSymbolizer(Launch& launch) {
  for (const char* variable : {"ASAN_OPTIONS", "TSAN_OPTIONS"}) {
    const char* own = std::getenv(variable);
    launch.environment[variable] = fmt::format("external_symbolizer_path=\"{}\":{}",
                                               Tool("llvm-symbolizer").string(), own ? own : "");
  }
}

}  // namespace

Variant OutsideToolsVariant() { return {"14", "none"}; }

std::vector<Fault> BuiltInFaults() {
  std::vector<Fault> faults;
  for (const fs::path& patch : FindFiles(Root() / "fuzzers" / "faults", ".patch")) {
    faults.push_back({patch.stem(), patch, true});
  }
  return faults;
}

Fault FindFault(const std::string& name) {
  const std::vector<Fault> built_in = BuiltInFaults();
  if (const auto fault = std::ranges::find(built_in, name, &Fault::name); fault != built_in.end()) {
    return *fault;
  }
  if (fs::is_regular_file(name)) return {fs::path(name).filename(), fs::absolute(name)};
  if (name.find_first_of("/.") != std::string::npos) throw InputError("there is no file " + name);
  std::vector<std::string_view> names;
  for (const Fault& fault : built_in) names.push_back(fault.name);
  const std::string suggestion = SuggestNearest(name, names);
  throw InputError(fmt::format("unknown fault {}{}", Quote(name),
                               suggestion.empty() ? "; they are in fuzzers/faults" : suggestion));
}

Binaries::Binaries(const Options& options)
    : may_build_(!options.no_build && !IsArchive()), jobs_(options.jobs) {
  if (options.faults.empty()) return;
  RequireCheckout("--fault");
  if (options.no_build) throw InputError("--fault needs a build, so it excludes --no-build");
  for (const std::string& name : options.faults) faults_.push_back(FindFault(name));
}

fs::path Binaries::Folder(const Variant& variant) const {
  if (may_build_) return pinned_.path() / variant.Preset();
  return Root() / (IsArchive() ? "prebuilt" : "build") / variant.Tree() / "bin";
}

bool Binaries::CanHave(const Variant& variant, const std::string& name) const {
  return may_build_ || fs::exists(Folder(variant) / name);
}

void Binaries::Build(const Variant& variant, const std::vector<std::string>& arguments,
                     bool with_faults) {
  EndProgress();
  Launch launch{{Root() / "setup" / "build"}};
  for (const Fault& fault : faults_) {
    if (with_faults) launch.arguments.insert(launch.arguments.end(), {"--patch", fault.patch});
  }
  launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
  const int status = RunAttached(launch);
  if (status == 2) throw InputError("could not plant the fault");
  if (status != 0) throw HarnessError("could not build " + variant.Preset());
}

fs::path Binaries::ProjectFolder(const Variant& variant) const {
  return pinned_.path() / ("project-" + variant.sanitizer);
}

void Binaries::PrepareProject(const Variant& variant) {
  const fs::path folder = ProjectFolder(variant);
  if (!ready_.contains(folder)) {
    const bool is_native = !CurrentProject().sources.empty();
    if (is_native && may_build_) Build(variant, {variant.Tree(), kProjectHooks});
    // An archive would install the toolchain for its build tree.
    BuildProject(is_native ? BuildTree(variant.Tree()) : fs::path(), folder, jobs_);
    ready_.insert(folder);
  }
  // Only a worker can tell whether the classes and scripts are as the file says.
  if (project_checked_ || !ready_.contains(Folder(variant) / kReplayBinary)) return;
  project_checked_ = true;
  const Completed check = RunLogged(LaunchAsItIs(variant, kReplayBinary, {"--check-project"}), 120);
  if (check.status == 2) throw InputError(std::string(Trim(check.log)));
}

void Binaries::Prepare(const std::vector<Variant>& variants,
                       const std::vector<std::string>& names) {
  const std::scoped_lock lock(mutex_);
  std::vector<Variant> builtin = variants;
  std::erase_if(builtin, [](const Variant& variant) { return variant.outside(); });
  PrepareBuiltin(builtin, names);
  for (const Variant& variant : variants) {
    if (variant.outside()) {
      PrepareOutside(variant, names);
    } else if (CurrentProject().exists()) {
      PrepareProject(variant);
    }
  }
}

fs::path Binaries::OutsideTools() const {
  return may_build_ ? pinned_.path() / "outside" : Folder(OutsideToolsVariant());
}

void Binaries::PrepareOutside(const Variant& variant, const std::vector<std::string>& names) {
  const OutsideBridge& bridge = *variant.outside();
  std::vector<std::string> targets;
  for (const std::string& name : names) targets.push_back(OutsideCounterpart(name));
  if (!FixtureTargetOf(bridge).empty()) targets.push_back(FixtureTargetOf(bridge));
  std::erase_if(targets,
                [&](const std::string& name) { return ready_.contains(OutsideTools() / name); });
  if (may_build_ && !targets.empty()) {
    std::vector<std::string> arguments = {"--into", OutsideTools(), OutsideToolsVariant().Tree()};
    arguments.insert(arguments.end(), targets.begin(), targets.end());
    Build(OutsideToolsVariant(), arguments, false);
  }
  for (const std::string& name : targets) ready_.insert(OutsideTools() / name);
  if (plans_.contains(variant)) return;

  if (bridge.is_self()) PrepareBuiltin({variant}, {kHostBinary});
  plans_[variant] =
      PlanLaunch(bridge, {.sanitizer = variant.sanitizer,
                          .tools = OutsideTools(),
                          .host = bridge.is_self() ? Folder(variant) / kHostBinary : fs::path(),
                          .agent = pinned_.path() / fmt::format("agent-{}.js", plans_.size()),
                          .may_build = may_build_});
}

void Binaries::PrepareBuiltin(const std::vector<Variant>& variants,
                              const std::vector<std::string>& names) {
  // Planting a fault compiles a file or two, which leaves the other cores idle.
  ParallelFor(variants.size(), faults_.empty() ? 1 : jobs_, [&](size_t i) {
    const fs::path folder = Folder(variants[i]);
    std::vector<std::string> arguments = {"--into", folder, variants[i].Tree()};
    const size_t without_names = arguments.size();
    for (const std::string& name : names) {
      if (!ready_.contains(folder / name)) arguments.push_back(name);
    }
    if (may_build_ && arguments.size() > without_names) Build(variants[i], arguments);
  });
  for (const Variant& variant : variants) {
    const fs::path folder = Folder(variant);
    for (const std::string& name : names) {
      if (!fs::exists(folder / name)) {
        throw HarnessError(
            fmt::format("{} is missing{}", (folder / name).string(),
                        IsArchive() ? "; this archive is of " + OwnManifest()->Describe() : ""));
      }
      ready_.insert(folder / name);
    }
  }
}

Launch Binaries::LaunchOf(const Variant& variant, const std::string& name,
                          const std::vector<std::string>& arguments, const PlanEdit& edit) {
  Prepare({variant}, {name});
  if (!variant.outside()) return LaunchAsItIs(variant, name, arguments);

  const std::scoped_lock lock(mutex_);
  LaunchPlan plan = plans_.at(variant);
  if (edit) edit(plan);
  const std::string bytes = PrintLaunchPlan(plan);
  const fs::path file = pinned_.path() / (Fingerprint(bytes) + ".plan");
  if (!fs::exists(file)) WriteFile(file, bytes);
  Launch launch{{OutsideTools() / OutsideCounterpart(name), "--plan=" + file.string()}};
  launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
  if (IsArchive()) UseArchivedSymbolizer(launch);  // The bridge inherits it.
  return launch;
}

Launch Binaries::LaunchAsItIs(const Variant& variant, const std::string& name,
                              const std::vector<std::string>& arguments) const {
  Launch launch{{Folder(variant) / name}};
  launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
  if (IsArchive()) UseArchivedSymbolizer(launch);
  if (CurrentProject().exists()) AttachProject(ProjectFolder(variant), launch);
  // Users set `history_size` to lengthen the history, and their values would shorten ours.
  if (variant.sanitizer == "tsan") {
    const std::string own = EnvironmentOf(launch)["TSAN_OPTIONS"];
    // Stress watches memory, and would take a history that fills slowly for a leak.
    launch.environment["TSAN_OPTIONS"] =
        name == kStressBinary ? "history_size=0:" + own : own + ":" BRIDGEFUZZ_TSAN_HISTORY;
  }
  return launch;
}

std::vector<fs::path> Binaries::LibrariesOf(const Variant& variant, const std::string& name) const {
  std::vector<fs::path> libraries;
  for (const fs::path& path :
       fs::directory_iterator(may_build_ ? Folder(variant) / (name + ".lib") : Folder(variant))) {
    const std::string file = path.filename();
    // Only an outside bridge loads GObject's fixtures.
    if (file.starts_with("lib") && !file.starts_with("libfuzz_gobject.") &&
        (path.extension() == ".so" || path.extension() == ".dylib")) {
      libraries.push_back(path);
    }
  }
  return libraries;
}

fs::path Binaries::SourceOf(const Variant& variant, const fs::path& file) const {
  const fs::path patched = Folder(variant) / "patched" / file;
  return fs::exists(patched) ? patched : Root() / file;
}

fs::path Binaries::BuildTests(const Variant& variant, const std::string& target) {
  const std::scoped_lock lock(mutex_);
  if (may_build_) Build(variant, {variant.Tree(), target});
  return Root() / "build" / (variant.Tree() + (faults_.empty() ? "" : "-faulty"));
}

}  // namespace bridgefuzz
