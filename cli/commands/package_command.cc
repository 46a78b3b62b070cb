#include "cli/command.h"
#include "supervisor/suites/package.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

int PackageMain(const Options& options) {
  RequireCheckout("`package`");
  WritePackage(options);
  return 0;
}

}  // namespace

Command PackageCommand() {
  return {.name = "package",
          .summary = "Make an archive that builds, fuzzes and replays a project without a checkout",
          .flags = "-o --out --sanitizer --engine",
          .examples = R"(  ./bridgefuzz package
  ./bridgefuzz package -o bridgefuzz.tar.gz --sanitizer asan)",
          .results = Results::kOtherFiles,
          .run = PackageMain};
}

}  // namespace bridgefuzz
