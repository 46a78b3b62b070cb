#include "supervisor/build/doctor.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "supervisor/build/platform_probes.h"
#include "supervisor/project_file.h"
#include "supervisor/session/worker.h"
#include "supervisor/suites/bridge_probes.h"
#include "supervisor/suites/self_test.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kWantedDiskBytes = uint64_t{4} << 30;
constexpr double kPlatformProbeSeconds = 60;

class Examination {
 public:
  // An unmet need fails the examination, and advice does not.
  void Need(bool met, std::string_view what, std::string_view advice) {
    Print(met ? fmt::format("ok       {}", what) : fmt::format("MISSING  {}: {}", what, advice));
    healthy_ &= met;
  }
  static void Advise(bool met, std::string_view what, std::string_view advice) {
    Print(met ? fmt::format("ok       {}", what) : fmt::format("note     {}: {}", what, advice));
  }

  void Rely(const Assumption& assumption) {
    const auto& [claim, problem, is_vital] = assumption;
    Print(problem.empty() ? fmt::format("ok       {}", claim)
                          : fmt::format("FAILED   {}: {}", claim, problem));
    healthy_ &= problem.empty() || !is_vital;
    as_assumed_ &= problem.empty();
  }

  // Whether workers can be built and started at all.
  bool healthy() const { return healthy_; }
  bool as_assumed() const { return as_assumed_; }

 private:
  bool healthy_ = true;
  bool as_assumed_ = true;
};

bool HasAny(std::initializer_list<std::string_view> programs) {
  return std::ranges::any_of(programs,
                             [](std::string_view name) { return !FindProgram(name).empty(); });
}

void ExamineCheckout(Examination& examination) {
  const bool can_install = HasAny({"micromamba", "mamba", "conda"});
  for (const char* name :
       {"toolchain", "libclang", "v8-10", "v8-14", "gobject", "lint", "zig", "libcxx"}) {
    const bool installed =
        RunLogged({{Root() / "setup" / "install", name, "--check"}}, 60).status == 0;
    const std::string what = fmt::format("the {} environment", name);
    if (installed || can_install) {
      Examination::Advise(installed, what, "not installed yet; it will be when it is needed");
    } else {
      examination.Need(false, what, "installing it takes micromamba, mamba or conda on PATH");
    }
  }
  examination.Need(HasAny({"git"}), "git", "it applies faults and names the commit; install it");
  Examination::Advise(HasAny({"chromium", "google-chrome"}), "Chromium",
                      "not on PATH, so `test` skips the tests of the report page");
}

void ExamineArchive(Examination& examination, Session& session) {
  Examination::Advise(true, "an archive of " + OwnManifest()->Describe(), "");
  for (const Variant& variant : VariantsOf(Select({}, Everything()))) {
    std::string problem;
    try {
      session.binaries().Prepare({variant}, {kFuzzBinary, kReplayBinary, kHostBinary});
      Worker(session, variant,
             session.binaries().LaunchOf(variant, kReplayBinary, {"--supervised"}))
          .Wait();
    } catch (const HarnessError& error) {
      problem = Trim(error.what());
      if (problem.find("libgnustep") != std::string::npos)
        problem += "\n  install libgnustep-base-dev";
    }
    examination.Need(problem.empty(), variant.Preset(), problem);
  }
}

// The probes use no V8, so one engine's build serves for each sanitizer.
void ExaminePlatform(Examination& examination, Session& session,
                     const std::vector<Variant>& variants) {
  Binaries& binaries = session.binaries();
  std::map<std::string, std::optional<Variant>> chosen;
  for (const Variant& variant : variants) {
    std::optional<Variant>& best = chosen[variant.sanitizer];
    if (!binaries.CanHave(variant, kProbesBinary)) continue;
    if (!best || variant.engine == "14") best = variant;
  }
  std::vector<ProbeProgram> programs;
  for (const auto& [sanitizer, variant] : chosen) {
    if (!variant) {
      Examination::Advise(false, "the probes for " + sanitizer, "not built, so they were not run");
      continue;
    }
    binaries.Prepare({*variant}, {kProbesBinary, kFuzzerProbeBinary});
    programs.push_back({variant->Preset(), binaries.LaunchOf(*variant, kProbesBinary, {})});
  }
  for (const Assumption& assumption :
       ProbePlatform(programs, session.options().jobs, kPlatformProbeSeconds)) {
    examination.Rely(assumption);
  }
}

}  // namespace

int ExamineMachine(const Options& options) {
  const std::vector<Configuration> configurations =
      Select(options, FindBridge(options.bridge) ? Defaults{} : Everything());
  Session session(options, "doctor", Session::Purpose::kCheck);
  const Environment environment = session.Snapshot().environment;
  Print(DescribeEnvironment(environment));

  if (configurations[0].variant.outside()) return ExamineBridge(session, configurations);
  Examination examination;
  if (CurrentProject().exists()) {
    // Select() has probed its engines, and this checks its classes and scripts.
    session.binaries().Prepare({configurations.front().variant}, {kReplayBinary});
    Examination::Advise(true, "the project file " + Shorten(CurrentProject().file).string(), "");
  }
  if (IsArchive()) {
    ExamineArchive(examination, session);
  } else {
    ExamineCheckout(examination);
  }
  examination.Need(fs::exists(Tool("llvm-symbolizer")), "llvm-symbolizer",
                   Tool("llvm-symbolizer").string() + " is gone, so reports will have no names");
  Examination::Advise(fs::space(OutFolder().parent_path()).available >= kWantedDiskBytes,
                      "disk space", "less than 4 GiB is free");
  Examination::Advise(HasAny({"gdb", "lldb"}), "a debugger",
                      "`replay --debugger` needs gdb or lldb");
  for (const auto& [name, value] : environment.sanitizer_options) {
    Examination::Advise(false, name,
                        fmt::format("it is '{}', which overrides the built-in options", value));
  }
  if (!examination.healthy()) return 3;
  ExaminePlatform(examination, session, VariantsOf(configurations));
  if (!examination.healthy()) return 3;
  const int code =
      options.self_test ? session.Conduct([&] { RunSelfTests(session, configurations, true); }) : 0;
  return examination.as_assumed() ? code : 3;
}

}  // namespace bridgefuzz
