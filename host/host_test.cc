// Runs the bridge_host binary on small scripts.

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <reproc++/run.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace bridgefuzz {
namespace {

constexpr const char* kJasmine = "node_modules/jasmine-core/lib/jasmine-core/jasmine.js";

class HostTest : public testing::Test {
 protected:
  HostTest() { std::filesystem::create_directories(folder_); }
  ~HostTest() override { std::filesystem::remove_all(folder_); }

  std::string Write(const std::string& name, const std::string& text) {
    std::ofstream(folder_ / name) << text;
    return folder_ / name;
  }

  // Gives the exit code, and leaves both output streams in `output_`.
  int Host(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), BRIDGE_HOST);
    output_.clear();
    reproc::options options;
    options.redirect.err.type = reproc::redirect::pipe;
    reproc::sink::string sink(output_);
    return reproc::run(arguments, options, sink, sink).first;
  }

  int Run(const std::string& script) {
    return Host({"run", "--mode", "rooted", Write("a script.js", script)});
  }

  // Also appends the results file to `output_`.
  int Spec(const std::string& source) {
    const std::string results = folder_ / "results";
    const int code = Host({"spec", "--mode", "Canary/All", "--jasmine", kJasmine, "--results",
                           results, Write("a.spec.js", source)});
    output_ += (std::ostringstream() << std::ifstream(results).rdbuf()).str();
    return code;
  }

  testing::AssertionResult Printed(const std::string& text) const {
    return testing::AssertionResult(output_.find(text) != std::string::npos) << output_;
  }

  const std::filesystem::path folder_ = testing::TempDir() + "host " + std::to_string(getpid());
  std::string output_;
};

TEST_F(HostTest, RunsAScriptUntilItsLoopIsIdle) {
  EXPECT_EQ(Run("dispatch_async(dispatch_queue_create('q', null), () =>"
                "    setTimeout(() => console.log(TNSClassWithPlaceholder.new().description), 1))"),
            0);
  EXPECT_EQ(output_, "real\n");
}

TEST_F(HostTest, AnUncaughtErrorGivesFileLineAndStack) {
  for (const std::string call : {"fails()", "setTimeout(fails)", "Promise.resolve().then(fails)",
                                 "dispatch_async(dispatch_queue_create('q', null), fails)"}) {
    EXPECT_EQ(Run("function fails() {\n  throw new Error('boom');\n}\n" + call), 1) << call;
    EXPECT_TRUE(Printed("a script.js:2: "));
    EXPECT_TRUE(Printed("boom"));
    EXPECT_TRUE(Printed("fails ("));
  }
  EXPECT_EQ(Run("\n\nlet let;"), 1);
  EXPECT_TRUE(Printed("a script.js:3: "));
}

TEST_F(HostTest, TheModeComesFromTheFlagOrElseFromPackageJson) {
  Write("package.json", R"({"wrapperLifetime": {"mode": "canary", "scope": "all"}})");
  const std::string script = Write("mode.js", R"(
      const {getConfig} = require("ns:runtime");
      console.log(getConfig("wrapperLifetimeMode"), getConfig("wrapperLifetimeScope")))");
  EXPECT_EQ(Host({"run", script}), 0);
  EXPECT_EQ(output_, "canary all\n");
  EXPECT_EQ(Host({"run", "--mode", "rooted", script}), 0);
  EXPECT_EQ(output_, "rooted extended\n");
}

TEST_F(HostTest, RefusesBadInput) {
  const std::string script = Write("empty.js", "");
  EXPECT_EQ(Host({}), 2);
  EXPECT_EQ(Host({"run", folder_ / "absent.js"}), 2);
  EXPECT_EQ(Host({"run", "--mode", "immortal", script}), 2);
  EXPECT_EQ(Host({"spec", "--mode", "rooted", "--jasmine", script, script}), 2);
  Write("package.json", "{");
  EXPECT_EQ(Run(""), 2);
  EXPECT_TRUE(Printed("package.json"));
}

TEST_F(HostTest, RunsJasmine2SpecsInOrder) {
  EXPECT_EQ(Spec(R"(
      var order = "";
      describe("empty", function () {});
      describe("old", function () {
        "abcdef".split("").forEach(function (letter) {
          it(letter, function (done) { order += letter; done("a value"); done(); });
        });
        it("waits", function () { pending("not today"); });
        it("ends", function () { setInterval(function () {}, 1000); expect(order).toBe("abcdef"); });
      });)"),
            0);
  EXPECT_TRUE(Printed("7 passed, 0 failed, 1 pending\n{\"mode\":\"canary/all\",\"engine\":\""));
  EXPECT_TRUE(Printed(R"({"name":"old waits","status":"pending","messages":["not today"],)"));
}

TEST_F(HostTest, EveryWayOfFailingIsRecorded) {
  for (const char* source : {
           "it('x', () => expect('boom').toBe(1))",
           "it('x', (done) => done(new Error('boom')))",
           "it('x', async (done) => { done(); throw new Error('boom'); }); it('y', () => {})",
           "it('x', (done) => { setTimeout(() => { throw Error('boom'); }); setTimeout(done); })",
           "describe('x', () => { it('y', () => {}); afterAll(() => fail('boom')); })",
           "describe('x', () => { throw new Error('boom'); })",
           "throw new Error('boom')",
       }) {
    EXPECT_EQ(Spec(source), 1) << source;
    EXPECT_TRUE(Printed(R"("status":"failed")")) << source;
    EXPECT_TRUE(Printed("boom")) << source;
  }
}

TEST_F(HostTest, WhatDidNotRunIsNotClean) {
  EXPECT_EQ(Spec("xit('x', () => {})"), 3);
  EXPECT_TRUE(Printed("no spec ran"));
  EXPECT_EQ(Spec("it('x', (done) => { for (let id = 0; id < 1000; id++) clearTimeout(id); })"), 3);
  EXPECT_TRUE(Printed("Jasmine did not finish"));
}

}  // namespace
}  // namespace bridgefuzz
