#include "cli/binaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "cli/console.h"
#include "cli/workspace.h"
#include "fuzzers/case/words.h"
#include "reports/errors.h"
#include "reports/files.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

std::vector<Fault> BuiltInFaults() {
  std::vector<Fault> faults;
  for (const fs::path& patch : FindFiles(Root() / "fuzzers" / "faults", ".patch")) {
    faults.push_back({patch.stem(), patch, true});
  }
  return faults;
}

Binaries::Binaries(const Options& options) : may_build_(!options.no_build && !IsArchive()) {
  if (options.faults.empty()) return;
  RequireCheckout("--fault");
  if (options.no_build) throw InputError("--fault needs a build, so it excludes --no-build");
  for (const std::string& name : options.faults) faults_.push_back(FindFault(name));
}

fs::path Binaries::Folder(const Variant& variant) const {
  if (may_build_) return pinned_.path() / variant.Preset();
  return Root() / (IsArchive() ? "prebuilt" : "build") / variant.Preset() / "bin";
}

void Binaries::Build(const Variant& variant, const std::vector<std::string>& arguments) {
  EndProgress();
  Launch launch{{Root() / "setup" / "build"}};
  for (const Fault& fault : faults_)
    launch.arguments.insert(launch.arguments.end(), {"--patch", fault.patch});
  launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
  const int status = RunAttached(launch);
  if (status == 2) throw InputError("could not plant the fault");
  if (status != 0) throw HarnessError("could not build " + variant.Preset());
}

void Binaries::Prepare(const std::vector<Variant>& variants,
                       const std::vector<std::string>& names) {
  const std::scoped_lock lock(mutex_);
  for (const Variant& variant : variants) {
    const fs::path folder = Folder(variant);
    std::vector<std::string> arguments = {"--into", folder, variant.Preset()};
    const size_t without_names = arguments.size();
    for (const std::string& name : names) {
      if (!ready_.contains(folder / name)) arguments.push_back(name);
    }
    if (may_build_ && arguments.size() > without_names) Build(variant, arguments);
    for (const std::string& name : names) {
      if (!fs::exists(folder / name)) throw HarnessError((folder / name).string() + " is missing");
      ready_.insert(folder / name);
    }
  }
}

Launch Binaries::LaunchOf(const Variant& variant, const std::string& name,
                          const std::vector<std::string>& arguments) {
  Prepare({variant}, {name});
  Launch launch{{Folder(variant) / name}};
  launch.arguments.insert(launch.arguments.end(), arguments.begin(), arguments.end());
  if (IsArchive()) {
    // The paths inside the binaries are those of the machine that built them.
    const fs::path prebuilt = Root() / "prebuilt";
    const std::string libraries =
        fmt::format("{}:{}", (prebuilt / ("v8-" + variant.engine) / "lib").string(),
                    (prebuilt / "tools" / "lib").string());
    launch.environment = {{"LD_LIBRARY_PATH", libraries}, {"DYLD_LIBRARY_PATH", libraries}};
    for (const char* variable : {"ASAN_OPTIONS", "TSAN_OPTIONS"}) {
      const char* own = std::getenv(variable);
      launch.environment[variable] = fmt::format("external_symbolizer_path=\"{}\":{}",
                                                 Tool("llvm-symbolizer").string(), own ? own : "");
    }
  }
  return launch;
}

fs::path Binaries::BuildTests(const Variant& variant, const std::string& target) {
  const std::scoped_lock lock(mutex_);
  if (may_build_) Build(variant, {variant.Preset(), target});
  return Root() / "build" / (variant.Preset() + (faults_.empty() ? "" : "-faulty"));
}

}  // namespace bridgefuzz
