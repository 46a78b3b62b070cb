#include "base/scratch.h"
#include "cli/command.h"
#include "supervisor/search/fuzz.h"
#include "supervisor/suites/gate_suite.h"

namespace bridgefuzz {
namespace {

int GateMain(const Options& given) {
  // A gate judges the commit, so it neither needs nor changes what earlier runs left.
  const ScratchFolder corpus;
  Options options = given;
  options.keep_going = true;
  if (options.corpus.empty()) options.corpus = corpus.path();

  const std::vector<Configuration> configurations = Select(options, Everything());
  CheckFuzzFlags(options);
  Session session(options, "gate", Session::Purpose::kCampaign);
  if (Select({}, Everything()).size() < Select({}, Everything(), nullptr).size()) {
    session.AddWarning("this archive is narrowed, so it does not speak for every configuration");
  }
  return session.ConductAndSummarise([&] { RunGate(session, configurations); });
}

}  // namespace

Command GateCommand() {
  return {
      .name = "gate",
      .summary = "Decide a release: tests, specs, corpus, fuzzing, stress and search, everywhere",
      .flags =
          "--time --jobs --seed --mode --sanitizer --engine --target --corpus --fault --known "
          "--depth --threads --objects --baseline --out --summary --no-build --bridge",
      .examples = R"(  ./bridgefuzz gate
  ./bridgefuzz gate --time 1h --out out/release)",
      .results = Results::kCampaignReports,
      .run = GateMain};
}

}  // namespace bridgefuzz
