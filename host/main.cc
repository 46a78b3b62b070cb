// bridge_host: runs a script, or Jasmine specs, on the bridge.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <map>
#include <utility>

#include "fuzzers/fixtures/hooks.h"
#include "host/exit_code.h"
#include "host/fixture_library.h"
#include "host/fixtures/fixtures.h"
#include "host/main_thread_check.h"
#include "host/script_host.h"
#include "host/spec_runner.h"
#include "project/loader.h"
#include "runtime/include/bridge.h"
#include "sanitizers/edge_counters.h"

namespace bridgefuzz {
namespace {

using Configuration = std::pair<bridge::LifetimeMode, bridge::LifetimeScope>;

std::map<std::string, Configuration> ConfigurationsByName() {
  using enum bridge::LifetimeMode;
  using enum bridge::LifetimeScope;
  std::map<std::string, Configuration> configurations;
  for (const auto& [name, mode] : std::map<std::string, bridge::LifetimeMode>{
           {"resurrecting", kResurrecting}, {"rooted", kRooted}, {"canary", kCanary}}) {
    configurations[name] = configurations[name + "/extended"] = {mode, kExtended};
    configurations[name + "/all"] = {mode, mode == kResurrecting ? kExtended : kAll};
  }
  return configurations;
}

// For the agent of the bridge `self`, and for exported specs.
std::optional<std::string> InstallFixtureLibrary() {
  SetFixtureHooks({.edges = sanitizers::OwnEdges()});
  const std::optional<std::string> refusal = bridge::Declare({.methods = FuzzObjectMetadata()});
  return refusal ? refusal : bridge::Declare({.methods = FuzzLinkMetadata()});
}

HostExit RunScript(ScriptHost& host, const std::filesystem::path& script) {
  if (host.runtime().RunModule(std::filesystem::absolute(script))) host.runtime().RunUntilIdle();
  return host.Finish() ? HostExit::kClean : HostExit::kFailed;
}

HostExit Main(int argc, char** argv) {
  const std::map<std::string, Configuration> configurations = ConfigurationsByName();
  std::string mode;
  std::filesystem::path script;
  std::string v8_flags;
  std::filesystem::path off_main;
  SpecRequest specs;

  CLI::App app("Runs JavaScript on the V8 <-> Objective-C bridge.", "bridge_host");
  app.require_subcommand(1);
  CLI::App* run = app.add_subcommand("run", "Run a script until its event loop is idle");
  run->add_option("script", script)->required()->check(CLI::ExistingFile);
  CLI::App* spec = app.add_subcommand("spec", "Run Jasmine specs");
  spec->add_option("specs", specs.files)->required()->check(CLI::ExistingFile);
  spec->add_option("--jasmine", specs.jasmine, "jasmine-core's jasmine.js")
      ->required()
      ->check(CLI::ExistingFile);
  spec->add_option("--results", specs.results, "Write a line of JSON here for each spec");
  for (CLI::App* command : {run, spec}) {
    command->add_option("--mode", mode, "Overrides the package.json beside the (first) script")
        ->transform(CLI::IsMember(configurations, CLI::ignore_case));
    command->add_option("--v8-flags", v8_flags, "For V8, with spaces between");
    command->add_option("--off-main", off_main,
                        "Record here the mainThreadOnly objects that die elsewhere");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? HostExit::kClean : HostExit::kBadInput;
  }

  LoadProject();
  bridge::Initialize(v8_flags);
  DeclareProjectMetadata();
  bridge::RuntimeOptions options = {.surface = LoadProject().surface};
  bridge::WrapperLifetime& lifetime = options.lifetime;
  if (const auto refusal = bridge::ReadAppConfig(*run ? script : specs.files.front(), options)) {
    return Refuse(HostExit::kBadInput, *refusal);
  }
  if (!mode.empty()) std::tie(lifetime.mode, lifetime.scope) = configurations.at(mode);
  if (!bridge::SupportsMode(lifetime.mode)) {
    return Refuse(HostExit::kBadInput,
                  fmt::format("resurrecting mode needs WeakCallbackType::kFinalizer, which V8 {} "
                              "lacks; choose another engine, or the mode rooted or canary",
                              bridge::EngineVersion()));
  }
  if (const auto refusal = InstallFixtures()) return Refuse(HostExit::kIncomplete, *refusal);
  if (const auto refusal = InstallFixtureLibrary()) return Refuse(HostExit::kIncomplete, *refusal);

  StartMainThreadCheck(off_main);
  ScriptHost host(options);
  const HostExit code = *run ? RunScript(host, script) : RunSpecs(host, specs);
  return code == HostExit::kClean && MainThreadCheckHasFailed() ? HostExit::kFailed : code;
}

}  // namespace
}  // namespace bridgefuzz

int main(int argc, char** argv) {
  // A crash must not lose what was logged before it, also when the output is a pipe.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  try {
    return static_cast<int>(bridgefuzz::Main(argc, argv));
  } catch (const std::exception& error) {
    return static_cast<int>(bridgefuzz::Refuse(bridgefuzz::HostExit::kIncomplete, error.what()));
  }
}
