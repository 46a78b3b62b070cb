// What only an embedder can see or do. The specs cover what scripts can.

#include <latch>
#include <set>

#include "runtime/objc/foundation.h"
#include "runtime/test_support.h"

namespace bridge::test {
namespace {

class Embedding : public InEachMode {};
BRIDGE_TEST_IN_EACH_MODE(Embedding);

template <typename Body>
void OnAnotherThread(Body body) {
  std::thread([&] {
    const objc::AutoreleasePool pool;
    body();
  }).join();
}

Runtime* closing = nullptr;
void CloseRuntime() { closing->Shutdown(); }

TEST_P(Embedding, HandsAHomeBoundReleaseToTheRuntimesThread) {
  Run("BridgeProbe.new(); 0");
  OnAnotherThread([&] { Run("gc()"); });
  EXPECT_EQ(Probe::deallocs, 0);
  EXPECT_EQ(runtime_->TakeCensus().pending_releases, 1U);
  runtime_->RunReadyTasks();
  EXPECT_EQ(Probe::deallocs, 1);
  EXPECT_EQ(Probe::last_dealloc_thread, std::this_thread::get_id());
}

TEST_P(Embedding, CountsItsRetainOnAnObjectUntilTheQueueIsDrained) {
  Run("globalThis.probe = BridgeProbe.new()");
  const objc::Retained probe = objc::Retained::Retain(ObjectOf("probe"));
  EXPECT_EQ(CountRetainsOn(probe.get()), 1U);
  OnAnotherThread([&] { Run("__releaseNativeCounterpart(probe)"); });
  EXPECT_EQ(CountRetainsOn(probe.get()), 1U);
  runtime_->RunReadyTasks();
  EXPECT_EQ(CountRetainsOn(probe.get()), 0U);
}

TEST_P(Embedding, NeitherTheCensusNorTheCountersSweep) {
  const size_t states = GetParam().mode == LifetimeMode::kCanary ? 1 : 0;
  const size_t references = runtime_->TakeCensus().references;
  Run("globalThis.stats = require('ns:runtime').getWrapperLifetimeStats;"
      "globalThis.owner = NSMutableArray.new(); owner.addObject([]);"
      "const probe = BridgeProbe.extend({}).new(); probe.state = 1; owner.addObject(probe);"
      "__releaseNativeCounterpart(probe)");
  objc::Retained owner = objc::Retained::Retain(ObjectOf("owner"));
  Run("__releaseNativeCounterpart(owner)");
  ASSERT_EQ(runtime_->TakeCensus().states, states);
  ASSERT_EQ(runtime_->TakeCensus().references, references + 1);
  owner = {};
  ASSERT_EQ(Probe::deallocs, 1);

  for (int look = 0; look < 2; ++look) {
    const RuntimeCensus census = runtime_->TakeCensus();
    EXPECT_EQ(census.states, 0U);
    EXPECT_EQ(census.references, references);
    EXPECT_EQ(census.unswept_states, states);
    EXPECT_EQ(census.unswept_references, 1U);
    EXPECT_EQ(Run("stats().canaryNativeDeaths"), std::to_string(states));
    EXPECT_EQ(TakeProcessCensus().states, states);
  }

  EXPECT_EQ(Run("gc(); stats().canaryNativeDeaths"), std::to_string(states));
  EXPECT_EQ(runtime_->TakeCensus().unswept_references, 0U);
  EXPECT_EQ(TakeProcessCensus().states, 0U);
}

TEST_P(Embedding, TeardownReleasesWhatIsQueuedHeldOrProtected) {
  Run("globalThis.held = BridgeProbe.new(); globalThis.kept = BridgeProbe.extend({}).new();"
      "kept.state = kept; BridgeProbe.new(); 0");
  objc::Retained kept = objc::Retained::Retain(ObjectOf("kept"));
  OnAnotherThread([&] { Run("gc()"); });
  runtime_->Shutdown();
  EXPECT_EQ(Probe::deallocs, 2);
  EXPECT_EQ(objc::RealRetainCount(kept.get()), 1U);
  EXPECT_EQ(Run("1"), "refused");
  kept = {};
  EXPECT_EQ(Probe::deallocs, 3);
}

TEST_P(Embedding, TeardownFromACallbackWaitsForTheJobToEnd) {
  ASSERT_EQ(Declare({.functions = {{"CloseRuntime", "v", reinterpret_cast<void*>(CloseRuntime)}}}),
            std::nullopt);
  closing = runtime_.get();
  EXPECT_EQ(Run("const probe = BridgeProbe.new(); CloseRuntime(); probe.retainCount()"), "1");
  EXPECT_EQ(Probe::deallocs, 1);
  EXPECT_EQ(Run("1"), "refused");
}

TEST_P(Embedding, TeardownAskedForElsewhereRunsOnTheRuntimesThread) {
  Run("globalThis.held = BridgeProbe.new(); 0");
  OnAnotherThread([&] { runtime_->Shutdown(); });
  EXPECT_EQ(Run("1"), "refused");
  EXPECT_EQ(Probe::deallocs, 0);
  runtime_->RunReadyTasks();
  EXPECT_EQ(Probe::deallocs, 1);
  EXPECT_EQ(Probe::last_dealloc_thread, std::this_thread::get_id());
}

TEST_P(Embedding, OverridesAndAdaptersOutliveTheirRuntime) {
  const objc::AutoreleasePool pool;
  Run("globalThis.holder = NSMutableArray.new(); holder.addObject([1, 2]); holder.addObject({a: "
      "1});"
      "holder.addObject(new Uint8Array(3)); holder.addObject(NSObject.extend({hash: () => "
      "7}).new())");
  const objc::Retained holder = objc::Retained::Retain(ObjectOf("holder"));
  const auto sizes = [&] {
    const auto at = [&](size_t i) { return objc::Send<"objectAtIndex:">(holder.get(), i); };
    return std::vector{objc::Send<"count", size_t>(at(0)), objc::Send<"count", size_t>(at(1)),
                       objc::Send<"length", size_t>(at(2)), objc::Send<"hash", size_t>(at(3))};
  };
  EXPECT_EQ(sizes(), (std::vector<size_t>{2, 1, 3, 7}));
  runtime_ = MakeRuntime();
  EXPECT_EQ(sizes(), (std::vector<size_t>{0, 0, 0, 0}));
}

TEST_P(Embedding, EachRuntimeOnAThreadHoldsItsOwnRetainAndKeepsItsHome) {
  Run("globalThis.shared = BridgeProbe.extend({}).new(); 0");
  const id shared = ObjectOf("shared");
  std::unique_ptr<Runtime> second = MakeRuntime();
  EXPECT_EQ(Run(*second, "(globalThis.shared = " + Wrapping(shared) + ").retainCount()"), "2");
  // The other runtime's retain is no native owner, and so protects nothing.
  Run("shared = null");
  Run("gc()");
  EXPECT_EQ(objc::RealRetainCount(shared), 1U);
  second = nullptr;
  EXPECT_EQ(Probe::deallocs, 1);

  Run("BridgeProbe.new(); 0");
  OnAnotherThread([&] { Run("gc()"); });
  EXPECT_EQ(Probe::deallocs, 1);
  runtime_->RunReadyTasks();
  EXPECT_EQ(Probe::deallocs, 2);
}

TEST_P(Embedding, AWeakLoadIsANativeOwner) {
  Run("globalThis.x = BridgeProbe.extend({}).new(); x.state = 5");
  const WeakObject weak(ObjectOf("x"));
  const auto loaded = objc::Retained::Adopt(static_cast<id>(weak.LoadRetained()));
  Run("x = null");
  Run("gc()");
  EXPECT_EQ(Run(Wrapping(loaded.get()) + ".state"), "5");
}

TEST_P(Embedding, RuntimesThatRaceForAClassNameGetOneEach) {
  std::array<std::string, 4> names;
  std::latch ready(names.size());
  std::vector<std::thread> threads;
  threads.reserve(names.size());
  for (std::string& name : names) {
    threads.emplace_back([&] {
      const std::unique_ptr<Runtime> runtime = MakeRuntime();
      ready.arrive_and_wait();
      name =
          runtime->Evaluate("NSStringFromClass(NSObject.extend({}, {name: 'Raced'}))").value_or("");
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
  for (const std::string& name : names) EXPECT_TRUE(name.starts_with("Raced")) << name;
}

TEST_P(Embedding, AnErrorHasItsFileLineAndStack) {
  const Folder folder;
  const auto thrower =
      folder.Write("thrower.js", "\xEF\xBB\xBF// one\r\nfunction f() { null.x; }\r\nf();");
  const auto missing = folder.Write("missing.js", "#!/bin/false\n\nrequire('./nowhere');");
  EXPECT_FALSE(runtime_->RunModule(thrower));
  EXPECT_FALSE(runtime_->RunModule(missing));
  EXPECT_FALSE(runtime_->RunModule(folder.Write("wide.js", std::string("\xFF\xFE"
                                                                       "1\0",
                                                                       4))));
  Run("Promise.reject(new Error('unheard'))");
  const std::vector<ScriptError> errors = std::exchange(errors_, {});
  ASSERT_EQ(errors.size(), 4U);
  EXPECT_EQ(errors[0].file, thrower);
  EXPECT_EQ(errors[0].line, 2);
  EXPECT_NE(errors[0].stack.find("at f ("), std::string::npos);
  EXPECT_EQ(errors[1].file, missing);
  EXPECT_EQ(errors[1].line, 3);
  EXPECT_NE(errors[2].message.find("UTF-16"), std::string::npos);
  EXPECT_EQ(errors[3].message, "Error: unheard");
}

TEST_P(Embedding, TheLoopWaitsForTimersQueuesAndBusyWorkers) {
  const Folder folder;
  folder.Write("echo.js", "onmessage = ({data}) => setTimeout(() => postMessage(data + 1), 1);");
  ASSERT_TRUE(runtime_->RunModule(folder.Write("main.js", R"(
    setTimeout(() => dispatch_async(dispatch_queue_create("q", null), () => {
      const worker = new Worker("echo.js");
      worker.onmessage = ({data}) => { globalThis.answer = data; };
      worker.postMessage(41);
    }), 2);)")));
  runtime_->RunUntilIdle();
  EXPECT_EQ(Run("answer"), "42");
}

TEST_P(Embedding, ASelectorWithNoDelayRunsBeforeTheLoopIsIdle) {
  Run(R"(globalThis.steps = 0;
    const step = (target) => target.performSelectorWithObjectAfterDelay("step", null, 0);
    step(NSObject.extend({step() { if (++steps < 20) step(this); }},
                         {exposedMethods: {step: {}}}).new());)");
  runtime_->RunUntilIdle();
  EXPECT_EQ(Run("steps"), "20");
}

TEST_P(Embedding, TeardownEndsAWorkerThatNeverYields) {
  const Folder folder;
  folder.Write("spin.js", "globalThis.held = BridgeProbe.new(); postMessage(0); for (;;) {}");
  ASSERT_EQ(Declare({.functions = {{"CloseRuntime", "v", reinterpret_cast<void*>(CloseRuntime)}}}),
            std::nullopt);
  closing = runtime_.get();
  ASSERT_TRUE(runtime_->RunModule(
      folder.Write("main.js", "new Worker('spin.js').onmessage = () => CloseRuntime();")));
  runtime_->RunUntilIdle();
  EXPECT_EQ(Probe::deallocs, 1);
  EXPECT_NE(Probe::last_dealloc_thread, std::this_thread::get_id());
}

TEST(Metadata, AMalformedDeclarationAddsNothing) {
  static const int value = 1;
  const auto refusal = [](const Metadata& metadata) { return Declare(metadata).value_or(""); };
  EXPECT_EQ(refusal({.methods = {{"A", "count"}}, .constants = {{"Undeclared", "i", &value}}}),
            "A count: a selector starts with + or -");
  EXPECT_NE(refusal({.methods = {{"A", "-take:", "v@:"}}}), "");
  EXPECT_NE(refusal({.methods = {{"A", "-take:", "", true}}}), "");
  EXPECT_NE(refusal({.functions = {{"f", "v{", reinterpret_cast<void*>(CloseRuntime)}}}), "");
  EXPECT_NE(refusal({.constants = {{"c", "ii", &value}}}), "");
  EXPECT_NE(refusal({.structs = {{"S", "{S=ii}", {"only"}}}}), "");
  EXPECT_EQ(Runtime::Create({.lifetime = {LifetimeMode::kRooted}})->Evaluate("typeof Undeclared"),
            "undefined");
}

TEST(AppConfig, ReadsThePackageBesideAScript) {
  const Folder folder;
  const auto script = folder.Write("main.js", "");
  WrapperLifetime lifetime;
  EXPECT_EQ(ReadAppConfig(script, lifetime), std::nullopt);
  folder.Write("package.json",
               "\xEF\xBB\xBF{\"wrapperLifetime\":\r\n"
               R"({"mode": "canary", "scope": "all", "warnings": false}})");
  EXPECT_EQ(ReadAppConfig(script, lifetime), std::nullopt);
  EXPECT_EQ(lifetime.mode, LifetimeMode::kCanary);
  EXPECT_EQ(lifetime.scope, LifetimeScope::kAll);
  EXPECT_EQ(lifetime.warnings, false);
}

TEST(AppConfig, TheSurfaceIsEachRuntimesOwn) {
  const Folder folder;
  RuntimeOptions options = {.lifetime = {LifetimeMode::kRooted}};
  const auto plain = Runtime::Create(options);
  EXPECT_EQ(ReadAppConfig(folder.Write("package.json", R"({"surface": "nativescript"})"), options),
            std::nullopt);
  EXPECT_EQ(Runtime::Create(options)->Evaluate("typeof NSOperationQueue.new().suspended"),
            "boolean");
  EXPECT_EQ(plain->Evaluate("typeof NSOperationQueue.new().suspended"), "undefined");
}

TEST(AppConfig, NamesWhatIsWrongAndChangesNothing) {
  const Folder folder;
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"wrapperLifetime": {"mode": "rooted", "scope": 1}})", "one of extended, all"},
           {R"({"wrapperLifetime": {"mood": "rooted"}})", "no key 'mood'"},
           {R"({"wrapperLifetime": {"warnings": "no"}})", "true or false"},
           {R"({"wrapperLifetime": "rooted"})", "must be an object"},
           {R"({"surface": "NativeScript"})", "one of methods, nativescript"},
           {"{\n,", "line 2"}}) {
    WrapperLifetime lifetime;
    const std::string problem =
        ReadAppConfig(folder.Write("package.json", text), lifetime).value_or("");
    EXPECT_NE(problem.find(cause), std::string::npos) << problem;
    EXPECT_EQ(lifetime.mode, LifetimeMode::kResurrecting);
  }
}

}  // namespace
}  // namespace bridge::test
