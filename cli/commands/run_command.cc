#include <fmt/format.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "cli/command.h"
#include "supervisor/build/binaries.h"
#include "supervisor/build/matrix.h"

namespace bridgefuzz {
namespace {

int RunMain(const Options& options) {
  const std::filesystem::path script = options.operands[0];
  ReadFile(script);  // Refuses a wrong path before a long build.
  // Without --mode, the package.json beside the script chooses, so the engine must have every mode.
  const Engine* engine = FindEngine(options.engine);
  const Mode mode =
      engine == nullptr || engine->Supports(kDefaultMode) ? kDefaultMode : Mode::kRootedExtended;
  const std::vector<Configuration> configurations = Select(options, {.modes = {mode}});
  Binaries binaries(options);
  binaries.Prepare(VariantsOf(configurations), {kHostBinary});

  int code = 0;
  for (const Configuration& configuration : configurations) {
    std::vector<std::string> arguments = {"run", Shorten(script)};
    const std::string name(ModeName(configuration.mode));
    if (!options.modes.empty()) arguments.insert(arguments.end(), {"--mode", name});
    if (configurations.size() > 1)
      Note(fmt::format("---- {}, {}", name, configuration.variant.Preset()));
    const int status =
        RunAttached(binaries.LaunchOf(configuration.variant, kHostBinary, arguments));
    if (WasKilled(status))
      throw HarnessError(fmt::format("the script was killed by signal {}", status - 128));
    code = std::max(code, status <= 3 ? status : 1);
  }
  return code;
}

}  // namespace

Command RunCommand() {
  return {.name = "run",
          .summary = "Run a script on the bridge, until its event loop is idle",
          .operands = Operands::kOne,
          .operand_name = "SCRIPT.js",
          .flags = "--mode --sanitizer --engine --fault --no-build",
          .examples = R"(  ./bridgefuzz run app.js
  ./bridgefuzz run app.js --mode canary/all --sanitizer tsan)",
          .run = RunMain};
}

}  // namespace bridgefuzz
