#include <set>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "bridges/export/spec_writer.h"
#include "cli/command.h"
#include "supervisor/suites/spec_suite.h"

namespace bridgefuzz {
namespace {

// An exported case would only be pending in a mode that it has no expectations for.
std::vector<Mode> DefaultModes(const std::vector<std::filesystem::path>& files) {
  std::set<Mode> modes;
  for (const std::filesystem::path& file : files) {
    const std::vector<Mode> exported = ModesOfExport(ReadFile(file));
    modes.insert(exported.begin(), exported.end());
    if (exported.empty()) modes.insert(kDefaultMode);
  }
  return {modes.begin(), modes.end()};
}

int SpecMain(const Options& options) {
  const Specs specs = options.operands.empty() ? ProjectSpecs() : FindSpecs(options.operands);
  if (specs.files.empty()) {
    throw InputError("name some specs, here or under 'specs' in the project file");
  }
  const std::vector<Configuration> configurations =
      Select(options, {.modes = DefaultModes(specs.files)});
  Session session(options, "spec", Session::Purpose::kCheck);
  uint64_t skipped = 0;
  const int code =
      session.Conduct([&] { skipped = RunSpecs(session, specs, configurations, true); });
  Tally tally = TallyOf(session.Snapshot());
  tally.skipped = skipped;
  Print(DescribeTally(tally));
  return code;
}

}  // namespace

Command SpecCommand() {
  return {.name = "spec",
          .summary = "Run Jasmine specs on the bridge",
          .operands = Operands::kAny,
          .operand_name = "SPEC.js|DIR",
          .flags = "--mode --sanitizer --engine --fault --jobs --out --no-build",
          .examples = R"(  ./bridgefuzz spec lifetime.spec.js
  ./bridgefuzz spec runtime/specs --mode all --sanitizer asan,tsan --engine all)",
          .run = SpecMain};
}

}  // namespace bridgefuzz
