#include "cli/command.h"
#include "supervisor/suites/test_stages.h"

namespace bridgefuzz {

Command TestCommand() {
  return {.name = "test",
          .summary = "Run everything that CI tests",
          .flags = "--only --mode --sanitizer --engine --fault --jobs",
          .examples = R"(  ./bridgefuzz test
  ./bridgefuzz test --only unit,corpus --engine 10 --sanitizer asan

The stages are unit, self-test, specs, corpus, faults, end-to-end, macos and lint.)",
          .run = RunTestStages};
}

}  // namespace bridgefuzz
