#include "cli/command.h"
#include "cli/console.h"
#include "cli/spec_suite.h"

namespace bridgefuzz {
namespace {

int SpecMain(const Options& options) {
  const std::vector<std::filesystem::path> files = FindSpecs(options.operands);
  const std::vector<Configuration> configurations = Select(options, {.modes = {kDefaultMode}});
  Session session(options, "spec", Session::Purpose::kCheck);
  const int code = session.Conduct([&] { RunSpecs(session, files, configurations, true); });
  Print(DescribeTally(TallyOf(session.Snapshot())));
  return code;
}

}  // namespace

Command SpecCommand() {
  return {.name = "spec",
          .summary = "Run Jasmine specs on the bridge",
          .operands = Operands::kOneOrMore,
          .operand_name = "SPEC.js|DIR",
          .flags = "--mode --sanitizer --engine --fault --jobs --out --no-build",
          .examples = R"(  ./bridgefuzz spec lifetime.spec.js
  ./bridgefuzz spec runtime/specs --mode all --sanitizer asan,tsan --engine all)",
          .run = SpecMain};
}

}  // namespace bridgefuzz
