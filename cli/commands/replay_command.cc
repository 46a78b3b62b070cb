#include "cli/command.h"
#include "supervisor/triage/replay.h"

namespace bridgefuzz {

Command ReplayCommand() {
  return {.name = "replay",
          .summary = "Run saved cases, each in its own bridge, modes, engine and sanitizer",
          .operands = Operands::kOneOrMore,
          .operand_name = "CASE|DIR",
          .flags =
              "--repeat --trace --debugger --after --mode --sanitizer --engine --fault --target "
              "--jobs --out --no-build --bridge",
          .examples = R"(  ./bridgefuzz replay out/latest/findings/3f2a91c0/shrunk.case
  ./bridgefuzz replay crash.case --trace --mode rooted
  ./bridgefuzz replay crash.case --repeat 100 --sanitizer tsan
  ./bridgefuzz replay corpora --engine all)",
          .run = ReplayFiles};
}

}  // namespace bridgefuzz
