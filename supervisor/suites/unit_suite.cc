#include "supervisor/suites/unit_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "supervisor/session/worker.h"
#include "supervisor/triage/triage.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr double kUnitTimeoutSeconds = 900;

struct Program {
  std::string name;
  Variant variant;
  Launch launch;
};

void ListPrograms(Session& session, const Variant& variant, const std::string& target,
                  const std::string& label, std::vector<Program>& programs) {
  const fs::path folder = session.binaries().BuildTests(variant, target);
  Launch list{{Tool("ctest"), "--test-dir", folder, "--show-only=json-v1"}};
  if (!label.empty()) list.arguments.insert(list.arguments.end(), {"--label-regex", label});
  const Json listing = Json::parse(OutputOf(list));
  if (listing.at("tests").empty()) throw HarnessError(variant.Preset() + " has no unit tests");
  for (const Json& test : listing["tests"]) {
    Program program{test.at("name"), variant, {}};
    if (!test.contains("command")) {
      throw HarnessError(
          fmt::format("the binary of {} is missing from {}", program.name, folder.string()));
    }
    test["command"].get_to(program.launch.arguments);
    // The listing of a build with faults names the programs of the build that it was copied from.
    const fs::path own = folder / "bin" / fs::path(program.launch.arguments.at(0)).filename();
    if (fs::exists(own)) program.launch.arguments[0] = own;
    bool is_pure = false;  // See bridgefuzz_test().
    for (const Json& property : test.value("properties", Json::array())) {
      if (property.at("name") == "WORKING_DIRECTORY")
        program.launch.directory = property.at("value").get<std::string>();
      is_pure |= property.at("name") == "LABELS" && property.at("value") == Json::array({"pure"});
    }
    if (is_pure && std::ranges::count(programs, program.name, &Program::name) > 0) continue;
    programs.push_back(std::move(program));
  }
}

void RunProgram(Session& session, Program program) {
  const ScratchFolder scratch;
  const fs::path results = scratch.path() / "results.json";
  program.launch.environment = {{"GTEST_OUTPUT", "json:" + results.string()}, {"GTEST_BRIEF", "1"}};
  const Clock::time_point start = Clock::now();
  const Completed completed = RunLogged(program.launch, kUnitTimeoutSeconds);

  const std::string& engine = program.variant.engine;
  const std::string& sanitizer = program.variant.sanitizer;
  Run run{"unit", {std::string(kAnyMode), engine, sanitizer}, program.name, 0, SecondsSince(start)};
  const auto fail = [&](const Failure& failure) {
    if (run.failures++ == 0) Print(completed.log);
    RecordOther(session, {.id = {},
                          .failure = failure,
                          .cell = run.cell,
                          .suite = run.suite,
                          .arguments = {"test", "--only", "unit", "--engine", engine, "--sanitizer",
                                        sanitizer},
                          .log = completed.log});
  };
  const Json report = fs::exists(results) ? Json::parse(ReadFile(results)) : Json::object();
  for (const Json& suite : report.value("testsuites", Json::array())) {
    for (const Json& test : suite.at("testsuite")) {
      run.executions += test.value("result", "") == "COMPLETED";
      if (!test.contains("failures")) continue;
      const std::string name =
          fmt::format("{}.{}", suite.value("name", ""), test.value("name", ""));
      fail({"unit", name + " failed", name, ""});
    }
  }
  const bool died = completed.status != 0 && run.failures == 0;
  run.executions += died || report.empty();
  if (died) fail(ExplainExit(completed, program.name));
  session.AddRun(run);
}

}  // namespace

void RunUnitTests(Session& session, const std::vector<Variant>& variants) {
  Jasmine();  // The host's tests run it.
  std::vector<Program> programs;
  for (const Variant& variant : variants) ListPrograms(session, variant, "tests", "", programs);
  const Variant release{"14", "none"};
  if (session.binaries().faults().empty() && std::ranges::count(variants, release) == 0) {
    ListPrograms(session, release, "cli_test", "cli", programs);
  }
  ParallelFor(programs.size(), session.options().jobs, [&](size_t i) {
    ShowProgress(fmt::format("unit tests: {} of {} programs", i + 1, programs.size()));
    RunProgram(session, programs[i]);
  });
  EndProgress();
}

}  // namespace bridgefuzz
