#include "cli/command.h"
#include "supervisor/search/fuzz.h"
#include "supervisor/session/session.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

constexpr double kDefaultFuzzSeconds = 60;

int FuzzMain(const Options& options) {
  const auto configurations = Select(options, {.sanitizers = {"asan", "tsan"}});
  CheckFuzzFlags(options);
  Session session(options, "fuzz", Session::Purpose::kCampaign);
  return session.ConductAndSummarise([&] {
    Fuzz(session, configurations, kDefaultFuzzSeconds);
    RecheckBaseline(session);
  });
}

}  // namespace

Command FuzzCommand() {
  return {.name = "fuzz",
          .summary = "Fuzz every mode under both sanitizers, for a minute by default",
          .flags =
              "--time --runs --jobs --seed --mode --sanitizer --engine --target --corpus "
              "--carried --no-seeds --keep-going --shard --fault --known --baseline --out "
              "--summary --no-build --bridge",
          .examples = R"(  ./bridgefuzz fuzz
  ./bridgefuzz fuzz --time 10m --mode canary/all --sanitizer tsan
  ./bridgefuzz fuzz --bridge node-gtk@4.1.1 --keep-going
  ./bridgefuzz fuzz --no-seeds --fault off-thread-release
  ./bridgefuzz fuzz --time 2h --keep-going --shard 2/4 --out out/shard-2)",
          .results = Results::kCampaignReports,
          .run = FuzzMain};
}

}  // namespace bridgefuzz
