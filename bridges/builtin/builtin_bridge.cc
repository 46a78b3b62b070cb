#include "bridges/builtin/builtin_bridge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "bridges/builtin/app_owners.h"
#include "bridges/builtin/builtin_run.h"
#include "bridges/builtin/contracts.h"
#include "bridges/builtin/embedder_api.h"
#include "bridges/builtin/lifetime.h"
#include "bridges/builtin/native_code_api.h"
#include "bridges/builtin/reflection.h"
#include "bridges/builtin/scheduler_adapter.h"
#include "bridges/builtin/script_api.h"
#include "bridges/builtin/sinks.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/fixtures/hooks.h"
#include "host/fixture_library.h"
#include "project/loader.h"

namespace bridgefuzz {
namespace {

class BuiltinBridge final : public Bridge {
 public:
  ~BuiltinBridge() override { bridge::DrainThreadCaches(); }

  Contract ContractOf(Mode mode) const override { return BuiltinContract(mode); }

  std::unique_ptr<BridgeRun> Begin(RunSetup setup) override {
    // The classes that exercises bind stay on the heap, and every later collection would pay for
    // them.
    const bool has_surface = AreasOf(setup.world.input).Has(Area::kSurface);
    WarmRuntime& warm = runtimes_[{setup.mode, has_surface}];
    if (warm.driver == nullptr) {
      warm.driver = Driver::Start(kFirstRuntime, setup.mode);
      warm.reported_mode = ReportedMode(warm.driver->runtime());
    }
    return std::make_unique<BuiltinRun>(std::move(setup), warm, ++runs_begun_);
  }

  void EndRuntimes() override { runtimes_.clear(); }

 private:
  std::map<std::pair<Mode, bool>, WarmRuntime> runtimes_;
  int runs_begun_ = 0;
};

}  // namespace

std::string BuiltinEngineVersion() { return bridge::EngineVersion(); }

bool BuiltinSupports(Mode mode) { return bridge::SupportsMode(LifetimeOf(mode).mode); }

std::unique_ptr<Bridge> StartBuiltinBridge(OptionSet options) {
  // A worker's loop runs freely, so a task that collects could run there while a line is checked.
  const bool is_old = std::stoi(bridge::EngineVersion()) < 11;
  bridge::Initialize(V8Flags(options) + (is_old ? " --no-scavenge-task" : " --no-minor-gc-task"));
  ClaimThread({});
  InstalledScheduler();
  SetFixtureHooks({.reach = [](std::string_view point) { InstalledScheduler().Reach(point); }});
  NativeSide::Prepare();
  for (const bridge::Metadata& metadata :
       {ScriptApi(), AppOwnersApi(), DefineSinks(), EmbedderApi(), NativeCodeApi()}) {
    const std::optional<std::string> error = bridge::Declare(metadata);
    if (!error) continue;
    fmt::print(stderr, "the bridge refused the fixtures' declarations: {}\n", *error);
    std::abort();
  }
  ReflectOnProject();
  DeclareProjectMetadata();
  return std::make_unique<BuiltinBridge>();
}

void CheckProjectScripts() {
  const Mode any = *std::ranges::find_if(kAllModes, BuiltinSupports);
  const std::unique_ptr<Driver> driver = Driver::Start(kFirstRuntime, any);
  const std::string problem = driver->runtime().Evaluate("fuzzCheckScripts()").value_or("");
  if (!problem.empty()) RefuseProject(problem);
}

}  // namespace bridgefuzz
