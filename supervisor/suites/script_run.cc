#include "supervisor/suites/script_run.h"

#include <fmt/format.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "supervisor/build/binaries.h"
#include "supervisor/build/matrix.h"

namespace bridgefuzz {

int RunScriptFile(const Options& options) {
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

}  // namespace bridgefuzz
