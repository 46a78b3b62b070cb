#include "cli/command.h"
#include "supervisor/suites/stress_suite.h"

namespace bridgefuzz {
namespace {

constexpr double kDefaultStressSeconds = 60;

int StressMain(const Options& options) {
  const auto configurations = Select(options, {.sanitizers = {"asan", "tsan"}});
  const auto scenarios = FindScenarios(options.operands, configurations[0].variant);
  Session session(options, "stress", Session::Purpose::kCampaign);
  return session.ConductAndSummarise([&] {
    RunStress(session, scenarios, configurations, options.seconds.value_or(kDefaultStressSeconds));
  });
}

}  // namespace

Command StressCommand() {
  return {.name = "stress",
          .summary = "Run free-running scenarios on many threads, with V8's concurrent collector",
          .operands = Operands::kAny,
          .operand_name = "SCENARIO",
          .flags =
              "--time --threads --objects --seed --mode --sanitizer --engine --keep-going --shard "
              "--bridge --fault --known --out --summary --no-build",
          .examples = R"(  ./bridgefuzz stress
  ./bridgefuzz stress --time 10m --threads 16
  ./bridgefuzz stress deref storm --mode canary --sanitizer tsan
  ./bridgefuzz stress --bridge node-gtk@4.1.1

The scenarios are the files of stress/scenarios, or of stress/external for an outside bridge.
A file of your own works too.)",
          .results = Results::kCampaignReports,
          .run = StressMain};
}

}  // namespace bridgefuzz
