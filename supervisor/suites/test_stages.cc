#include "supervisor/suites/test_stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <map>

#include "base/console.h"
#include "base/files.h"
#include "supervisor/suites/case_suite.h"
#include "supervisor/suites/fault_proofs.h"
#include "supervisor/suites/self_test.h"
#include "supervisor/suites/spec_suite.h"
#include "supervisor/suites/unit_suite.h"
#include "supervisor/values.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

using Configurations = const std::vector<Configuration>&;

// Runs a suite in a session of its own, and counts what ran.
Tally InSession(const Options& options, const std::function<void(Session&)>& suite) {
  Session session(options, "test", Session::Purpose::kCheck);
  const int code = session.Conduct([&] { suite(session); });
  Tally tally = TallyOf(session.Snapshot());
  if (code != 0) tally.failed = std::max<uint64_t>(tally.failed, 1);
  return tally;
}

Tally TallyOfScript(int status) { return {.passed = status == 0, .failed = status != 0}; }

// Some end-to-end tests run one at a time, and leave much of the cores idle. The stages after them
// only read the sources, so they use that time, at the lowest priority.
class EarlyScripts {
 public:
  void Start(std::vector<std::string_view> scripts) {
    results_ = std::async(std::launch::async, [scripts = std::move(scripts)] {
      constexpr double kPatienceSeconds = 6 * 3600;
      std::map<std::string_view, Completed> results;
      for (const std::string_view script : scripts) {
        results[script] =
            RunLogged({.arguments = {"nice", "-n", "19", Root() / script}, .directory = Root()},
                      kPatienceSeconds);
      }
      return results;
    });
  }

  // Runs it now, unless it was started.
  Tally Finish(std::string_view script) {
    if (!results_.valid())
      return TallyOfScript(RunAttached({.arguments = {Root() / script}, .directory = Root()}));
    const Completed& completed = results_.get().at(script);
    Print(completed.log);
    return TallyOfScript(completed.status);
  }

 private:
  std::shared_future<std::map<std::string_view, Completed>> results_;
};

Tally RunTestFiles(const std::vector<fs::path>& files, unsigned jobs) {
  const ScratchFolder scratch;
  const fs::path results = scratch.path() / "results.tap";
  Launch launch{.arguments = {fs::path(OutputOf({{Root() / "setup" / "npm"}})) / "node", "--test",
                              fmt::format("--test-concurrency={}", jobs), "--test-reporter=spec",
                              "--test-reporter-destination=stdout", "--test-reporter=tap",
                              "--test-reporter-destination=" + results.string()},
                .directory = Root()};
  for (const fs::path& file : files) launch.arguments.push_back(file.lexically_relative(Root()));
  const int status = RunAttached(launch);
  const std::string tap = ReadFile(results);
  const auto count = [&tap](std::string_view label) -> uint64_t {
    const size_t at = tap.rfind(fmt::format("\n# {} ", label));
    return at == std::string::npos ? 0 : std::strtoull(&tap[at + label.size() + 4], nullptr, 10);
  };
  return {.passed = count("pass"),
          .failed = std::max<uint64_t>(count("fail"), status != 0 || count("pass") == 0),
          .skipped = count("skipped")};
}

Tally EndToEnd(const Options& options, Configurations) {
  // Each test starts several processes, and the waits for them are short.
  constexpr unsigned kMostFilesAtOnce = 2;
  std::vector<fs::path> together;
  std::vector<fs::path> alone;
  for (const fs::path& file : FindFiles(Root() / "cli" / "tests", ".mjs")) {
    if (file.stem().extension() != ".test") continue;
    (ReadFile(file).starts_with("// Runs alone") ? alone : together).push_back(file);
  }
  Tally tally = RunTestFiles(together, std::min(options.jobs, kMostFilesAtOnce));
  return tally += RunTestFiles(alone, 1);
}

struct Stage {
  std::string_view name;
  Tally (*run)(const Options& options, Configurations configurations);
  std::string_view script = {};  // What it runs, if `run` is null.
};

constexpr auto kStages = std::to_array<Stage>({
    {"unit",
     [](const Options& options, Configurations all) {
       return InSession(options, [&](Session& session) { RunUnitTests(session, VariantsOf(all)); });
     }},
    {"self-test",
     [](const Options& options, Configurations all) {
       return InSession(options, [&](Session& session) { RunSelfTests(session, all, false); });
     }},
    {"specs",
     [](const Options& options, Configurations all) {
       return InSession(options,
                        [&](Session& session) { RunSpecs(session, OwnSpecs(), all, false); });
     }},
    {"corpus",
     [](const Options& options, Configurations all) {
       return InSession(options, [&](Session& session) { RunCommittedCases(session, all); });
     }},
    {"faults", [](const Options& options, Configurations) { return ProveFaults(options); }},
    {"end-to-end", EndToEnd},
    {"macos", nullptr, ".ci/check-macos"},
    {"lint", nullptr, ".ci/lint"},
});

}  // namespace

int RunTestStages(const Options& options) {
  RequireCheckout("`test`");
  std::vector<std::string_view> names;
  for (const Stage& stage : kStages) names.push_back(stage.name);
  std::vector<std::string> chosen;
  for (const std::string& name : options.only) chosen.push_back(ParseChoice(name, "stage", names));
  const std::vector<Configuration> configurations = Select(options, Everything());

  std::vector<Stage> stages(kStages.begin(), kStages.end());
  std::erase_if(stages, [&chosen](const Stage& stage) {
    return !chosen.empty() && std::ranges::count(chosen, stage.name) == 0;
  });
  std::vector<std::string_view> scripts;
  for (const Stage& stage : stages) {
    if (stage.run == nullptr) scripts.push_back(stage.script);
  }

  EarlyScripts early;
  Tally total;
  std::string table;
  for (const Stage& stage : stages) {
    if (stage.run == EndToEnd) early.Start(scripts);
    Print(fmt::format("==== {}", stage.name));
    const Clock::time_point start = Clock::now();
    Tally tally;
    try {
      tally =
          stage.run != nullptr ? stage.run(options, configurations) : early.Finish(stage.script);
    } catch (const std::exception& error) {
      Note(fmt::format("error: {}", error.what()));
      tally = {.failed = 1, .broken = true};
    }
    ThrowIfInterrupted();
    table += fmt::format("{:<12}{:>5.0f} s  {:>6} ok {:>4} not ok\n", stage.name,
                         SecondsSince(start), tally.passed, tally.failed);
    total += tally;
  }
  Print("\n" + table + "\n" + DescribeTally(total));
  return total.broken ? 3 : total.failed > 0 ? 1 : 0;
}

}  // namespace bridgefuzz
