#include "cli/command.h"
#include "supervisor/suites/explore_suite.h"
#include "supervisor/triage/triage.h"

namespace bridgefuzz {
namespace {

int ExploreMain(const Options& options) {
  const auto configurations = Select(options, {.sanitizers = {"none"}});
  Session session(options, "explore", Session::Purpose::kCampaign);
  return session.ConductAndSummarise([&] {
    Explore(session, configurations, options.depth);
    RecheckBaseline(session);
  });
}

}  // namespace

Command ExploreCommand() {
  return {.name = "explore",
          .summary = "Run every short sequence on one object, and every race of two lines",
          .flags =
              "--depth --jobs --mode --sanitizer --engine --keep-going --fault --known --baseline "
              "--out --summary --no-build",
          .examples = R"(  ./bridgefuzz explore --depth 6
  ./bridgefuzz explore --mode canary/all --sanitizer tsan
  ./bridgefuzz explore --fault rewrap-retains-again)",
          .results = Results::kCampaignReports,
          .run = ExploreMain};
}

}  // namespace bridgefuzz
