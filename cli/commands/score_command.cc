#include "base/errors.h"
#include "cli/command.h"
#include "supervisor/search/fuzz.h"
#include "supervisor/suites/score_suite.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

int ScoreMain(const Options& options) {
  RequireCheckout("`score`");
  const auto configurations = Select(options, {.sanitizers = {"asan", "tsan"}});
  if (configurations[0].variant.engine.empty()) {
    throw InputError("faults can be planted only in the bridges builtin and self");
  }
  CheckFuzzFlags(options);
  std::vector<std::string> faults;
  for (const std::string& operand : options.operands) {
    FindFault(operand);
    AddOnce(faults, operand);
  }
  if (faults.empty()) {
    for (const Fault& fault : BuiltInFaults()) faults.push_back(fault.name);
  }

  Session session(options, "score", Session::Purpose::kUpkeep);
  if (session.baseline() && session.baseline()->score.faults.empty()) {
    throw InputError("--baseline: " + options.baseline.string() + " is not a result of `score`");
  }
  return session.ConductAndSummarise([&] { ScoreFaults(session, configurations, faults); });
}

}  // namespace

Command ScoreCommand() {
  return {.name = "score",
          .summary = "Plant each fault, and time how long fuzzing from nothing takes to find it",
          .operands = Operands::kAny,
          .operand_name = "FAULT|FILE.patch",
          .flags =
              "--trials --time --blind --baseline --seed --jobs --mode --sanitizer --engine "
              "--target --out --summary --bridge",
          .examples = R"(  ./bridgefuzz score --out out/guided
  ./bridgefuzz score --blind --baseline out/guided
  ./bridgefuzz score --trials 1 --time 30s off-thread-release my-change.patch)",
          .run = ScoreMain};
}

}  // namespace bridgefuzz
