// Runs rounds of one scenario on the built-in bridge. rounds.h has the command line.

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "bridges/builtin/lifetime.h"
#include "fuzzers/fixtures/hooks.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/threads.h"
#include "fuzzers/scheduling/watchdog.h"
#include "fuzzers/targets/arguments.h"
#include "project/loader.h"
#include "sanitizers/instrumentation.h"
#include "stress/growth.h"
#include "stress/rounds.h"
#include "stress/script_api.h"
#include "stress/verdict.h"

namespace bridgefuzz::stress {
namespace {

using Kind = LedgerEntry::Kind;

// How long a run must be for growth to mean a leak. Only resident memory shows V8's heap, but it
// also has the sanitizer's quarantine and history, which take a while to fill.
constexpr auto kWarmHeap = std::chrono::seconds(2);
constexpr auto kWarmProcess = std::chrono::seconds(60);
constexpr int64_t kMebibyte = int64_t{1} << 20U;

int64_t Alive() { return Ledger::CountOf(Kind::kMade) - Ledger::CountOf(Kind::kDeallocated); }

// Empty if the bridge holds nothing, and no fixture is left.
std::string_view WhatRemains() {
  const bridge::ProcessCensus census = bridge::TakeProcessCensus();
  if (Alive() != 0) return "objects";
  if (census.retains != 0) return "retains of the bridge";
  if (census.blocks != 0) return "blocks";
  if (census.adapters != 0) return "adapters";
  return census.states != 0 ? "canary states" : "";
}

void CheckLedger(bridge::Runtime& runtime) {
  // As for `settle`, it takes two fruitless collections in a row to be sure.
  for (int fruitless = 0; fruitless < 2 && !WhatRemains().empty();) {
    const int64_t alive = Alive();
    runtime.Evaluate("gc()");
    runtime.RunUntilIdle();
    fruitless = Alive() == alive ? fruitless + 1 : 0;
  }
  if (const std::string_view remains = WhatRemains(); !remains.empty()) {
    Fail(Check::kLeak, fmt::format("{} remain when all is quiet", remains),
         fmt::format("{} objects are alive", Alive()));
  }
  if (Ledger::CountOf(Kind::kMade) + Ledger::CountOf(Kind::kRetained) !=
      Ledger::CountOf(Kind::kReleased)) {
    Fail(Check::kRetainCount, "retains and releases do not balance");
  }
}

void CheckGrowth(std::string_view what, std::span<const int64_t> samples, int64_t noise) {
  if (!KeepsGrowing(samples, noise)) return;
  Fail(Check::kLeak, fmt::format("{} keeps growing", what),
       fmt::format("from {} KiB to {} KiB in {} rounds", samples.front() / 1024,
                   samples.back() / 1024, samples.size()));
}

void RunRounds(bridge::Runtime& runtime, std::span<char*> arguments, Watchdog& watchdog) {
  const Rounds rounds(arguments);
  const std::chrono::milliseconds length = rounds.length;
  std::vector<int64_t> allocated;
  std::vector<int64_t> resident;
  rounds.Play([&](uint32_t seed) {
    watchdog.Watch("round", std::nullopt);
    runtime.Evaluate(fmt::format("startRound({}, {}, {})", seed, rounds.threads, rounds.objects));
    runtime.RunUntilIdle();
    const std::string hazards = runtime.Evaluate("hazardsOfRound").value_or("undefined");
    if (hazards == "undefined") Fail(Check::kResult, "the round never finished");
    CheckLedger(runtime);
    allocated.push_back(sanitizers::AllocatedBytes());
    resident.push_back(sanitizers::PeakResidentBytes());
    SendResult(
        {"round", hazards, std::to_string(allocated.back()), std::to_string(resident.back())});
    return hazards != "0";
  });
  if (length >= kWarmHeap) CheckGrowth("the native heap", allocated, kMebibyte);
  // ASan keeps a little shadow for every address that V8 has ever mapped.
  if (length >= kWarmProcess && sanitizers::kSanitizer != "asan") {
    CheckGrowth("resident memory", resident, 16 * kMebibyte);
  }
}

void Run(std::span<char*> arguments) {
  const std::optional<Mode> mode = ParseMode(Flag(arguments, "mode", ""));
  if (!mode) ExitWithUsageError("usage: stress_runner --mode=MODE SCENARIO.js");
  if (const std::string path = Flag(arguments, "results", ""); !path.empty()) SendResultsTo(path);
  sanitizers::OnSanitizerDeath(Ledger::PrintTail);
  OnFailure(Ledger::PrintTail);
  ClaimThread({});
  SetFixtureHooks({.on_dealloc_off_main = [](int serial) {
    Fail(Check::kDeallocThread, "a home-bound object was released off its thread",
         fmt::format("object {}", serial));
  }});

  LoadProject();
  // A compiler thread's handles would keep wrappers alive. The collector is as V8 ships it.
  bridge::Initialize("--no-concurrent-recompilation");
  DeclareProjectMetadata();
  Watchdog watchdog(kHangTimeout, [](const Failure& /*failure*/, const std::string& stacks) {
    fmt::print(stderr, "{}", stacks);
    Fail(Check::kHang, "the scenario made no progress");
  });
  const auto refusal = bridge::Declare(ScenarioApi([&] { watchdog.Watch("round", {}); }));
  if (refusal) ExitWithUsageError(*refusal);
  const std::unique_ptr<bridge::Runtime> runtime = bridge::Runtime::Create({
      .lifetime = LifetimeOf(*mode),
      .on_error =
          [](const bridge::ScriptError& error) {
            fmt::print(stderr, "{}\n", error.stack);
            Fail(Check::kResult, "a script threw",
                 fmt::format("{} ({}:{})", error.message, error.file, error.line));
          },
  });
  if (runtime == nullptr) ExitWithUsageError("this V8 lacks that mode");
  SendResult({"started", ReportedMode(*runtime), bridge::EngineVersion(),
              std::string(sanitizers::kSanitizer)});
  runtime->RunModule(std::filesystem::absolute(arguments.back()));
  RunRounds(*runtime, arguments, watchdog);
  bridge::DrainThreadCaches();
}

}  // namespace
}  // namespace bridgefuzz::stress

int main(int count, char** values) { bridgefuzz::stress::Run(std::span(values, count)); }
