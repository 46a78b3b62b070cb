#include "supervisor/suites/script_run.h"

#include <fmt/format.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "reports/sanitizer_log.h"
#include "supervisor/project_file.h"
#include "supervisor/suites/off_main_record.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// The script keeps the terminal, but a sanitizer's report must be read before it is shown.
void DivertReports(Launch& launch, const fs::path& folder) {
  fs::create_directory(folder);
  for (const char* variable : {"ASAN_OPTIONS", "TSAN_OPTIONS"}) {
    launch.environment[variable] = fmt::format(
        "{}:log_path=\"{}\"", EnvironmentOf(launch)[variable], (folder / "log").string());
  }
}

// `arguments` are the host's, and ours too.
int RunScriptOnce(Session& session, const Configuration& configuration,
                  std::vector<std::string> arguments) {
  const ScratchFolder scratch;
  const fs::path off_main = scratch.path() / "off-main";
  const fs::path reports = scratch.path() / "reports";
  Launch launch = session.binaries().LaunchOf(configuration.variant, kHostBinary, arguments);
  launch.arguments.insert(launch.arguments.end(), {"--off-main", off_main});
  if (!CurrentProject().sources.empty()) DivertReports(launch, reports);

  Completed completed;
  completed.status = RunAttached(launch);
  for (const auto& [name, text] : ReadTree(reports)) completed.log += text;
  const LogReader reader(configuration.variant, launch);
  std::vector<LoggedFailure> failures = ReadOffMainRecord(off_main, reader);
  for (const LoggedFailure& failed : failures) Note(failed.log);
  if (!completed.log.empty()) Note(reader.Log(completed.log));
  if (WasKilled(completed.status)) {
    throw HarnessError(fmt::format("the script was killed by signal {}", completed.status - 128));
  }
  if (ParseSanitizerLog(completed.log)) {
    for (LoggedFailure& failed : reader.Explain(completed, "the script")) {
      failures.push_back(std::move(failed));
    }
  }

  Cell cell = configuration.cell();
  if (session.options().modes.empty()) cell.mode = kAnyMode;  // The host has chosen it.
  arguments.insert(arguments.end(), {"--engine", cell.engine, "--sanitizer", cell.sanitizer});
  for (const LoggedFailure& failed : failures) {
    RecordOther(session, {.id = {},
                          .failure = failed.failure,
                          .cell = cell,
                          .suite = "run",
                          .arguments = arguments});
  }
  return completed.status > 3 || !failures.empty() ? 1 : completed.status;
}

}  // namespace

void CheckScriptFile(const fs::path& script) {
  // A script may hold a NUL further on, in a string or a comment.
  const std::string start = ReadFile(script).substr(0, 2);
  if (start == "\xFF\xFE" || start == "\xFE\xFF" || start.find('\0') != std::string::npos) {
    throw InputError(script.string() + ": it is UTF-16, or not text; save it as UTF-8");
  }
}

int RunScriptFile(const Options& options) {
  const fs::path script = options.operands[0];
  CheckScriptFile(script);
  // Without --mode, the package.json beside the script chooses, so the engine must have every mode.
  const Engine* engine = FindEngine(options.engine);
  const Mode mode =
      engine == nullptr || engine->Supports(kDefaultMode) ? kDefaultMode : Mode::kRootedExtended;
  const std::vector<Configuration> configurations = Select(options, {.modes = {mode}});
  Session session(options, "run", Session::Purpose::kCheck);
  session.binaries().Prepare(VariantsOf(configurations), {kHostBinary});

  int code = 0;
  for (const Configuration& configuration : configurations) {
    std::vector<std::string> arguments = {"run", Shorten(script)};
    const std::string name(ModeName(configuration.mode));
    if (!options.modes.empty()) arguments.insert(arguments.end(), {"--mode", name});
    if (configurations.size() > 1)
      Note(fmt::format("---- {}, {}", name, configuration.variant.Preset()));
    code = std::max(code, RunScriptOnce(session, configuration, std::move(arguments)));
  }
  return code;
}

}  // namespace bridgefuzz
