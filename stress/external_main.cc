// Runs rounds of one scenario in an outside bridge. rounds.h has the command line, and --plan=FILE
// is a LaunchPlan.

#include <fmt/format.h>

#include <cstdlib>
#include <exception>
#include <span>
#include <string>

#include "base/errors.h"
#include "base/files.h"
#include "bridges/external/bridge_process.h"
#include "fuzzers/scheduling/watchdog.h"
#include "stress/rounds.h"
#include "stress/verdict.h"

namespace bridgefuzz::stress {
namespace {

// Of the classes that any adapter can make, the first whose properties must survive.
std::string_view KeptKind(const Contract& contract) {
  if (contract.promises.Covers(ObjectClass::kPlain)) return "plain";
  const bool extends = contract.capabilities.Has(Capability::kSubclasses);
  return extends && contract.promises.Covers(ObjectClass::kExtended) ? "extended" : "";
}

// Gives the agent's word on how often it reached the hazard.
std::string PlayRound(BridgeProcess& process, const Rounds& rounds, uint32_t seed) {
  for (const std::string& line : process.Exchange(fmt::format(
           "round {} {} {}\n", static_cast<int32_t>(seed), rounds.threads, rounds.objects))) {
    wire::Words words(line);
    words.Word();
    const std::string verb = words.Word();
    if (verb == "passes") return words.Word();
    if (verb != "fails") continue;
    const std::string check = words.Word();
    const std::string text = words.Rest();
    const size_t colon = text.find(": ");
    Fail(check, text.substr(0, colon), colon == text.npos ? "" : text.substr(colon + 2));
  }
  Fail(Check::kResult, "the round never finished");
}

void Run(std::span<char*> arguments) {
  const LaunchPlan plan = ReadLaunchPlan(Flag(arguments, "plan", ""));
  const Mode mode = ParseMode(Flag(arguments, "mode", "")).value();
  BridgeProcess process(plan, mode,
                        fmt::format("globalThis.fuzzKeptKind = {:?};\n{{\n{}\n}}\n",
                                    KeptKind(plan.contracts.at(mode)), ReadFile(arguments.back())));
  Watchdog watchdog(kHangTimeout, [&](const Failure& /*failure*/, const std::string& /*stacks*/) {
    fmt::print(stderr, "{}", process.Stacks());
    Fail(Check::kHang, "the scenario made no progress");
  });
  SendResult({"started",
              mode == Mode::kOnly ? std::string(ModeName(mode)) : process.reported_mode(), "",
              plan.sanitizer});
  const Rounds rounds(arguments);
  rounds.Play([&](uint32_t seed) {
    watchdog.Watch("round", std::nullopt);
    const std::string hazards = PlayRound(process, rounds, seed);
    if (hazards == "inapplicable") {
      SendResult({hazards});
      std::_Exit(EXIT_SUCCESS);
    }
    SendResult({"round", hazards});
    return hazards != "0";
  });
  watchdog.Rest();
  process.Quit();
}

}  // namespace
}  // namespace bridgefuzz::stress

int main(int count, char** values) {
  namespace stress = bridgefuzz::stress;
  const std::span arguments(values, count);
  try {
    stress::SendResultsTo(stress::Flag(arguments, "results", "/dev/stdout"));
    stress::Run(arguments);
  } catch (const std::exception& error) {
    const bool refused = dynamic_cast<const bridgefuzz::InputError*>(&error) != nullptr;
    stress::SendResult({refused ? "refused" : "broke", error.what()});
    return EXIT_FAILURE;
  }
}
