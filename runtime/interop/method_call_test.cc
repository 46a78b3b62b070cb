// Calls that take no frame and no libffi, against methods that show exactly what they were given.

#include <fmt/format.h>

#include "runtime/test_support.h"

namespace bridge::test {
namespace {

std::string received;

void Mixed(id /*self*/, SEL /*selector*/, float a, int8_t b, double c, uint16_t d, id e, double f,
           bool g, float h) {
  received = fmt::format("{} {} {} {} {} {} {} {}", a, b, c, d,
                         e == nil ? "nil" : object_getClassName(e), f, g, h);
}
// One more of a kind than there are registers for.
double Floats(id /*self*/, SEL /*selector*/, double a, double b, double c, double d, double e) {
  return a + (10 * b) + (100 * c) + (1000 * d) + (10000 * e);
}
int Integers(id /*self*/, SEL /*selector*/, int a, int b, int c, int d, int e) {
  return a + (10 * b) + (100 * c) + (1000 * d) + (10000 * e);
}
float Half(id /*self*/, SEL /*selector*/, float number) { return number / 2; }
double Same(id /*self*/, SEL /*selector*/, double number) { return number; }
double Quarter(id /*self*/, SEL /*selector*/) { return 0.25; }
int DeallocsAfterReading(id /*self*/, SEL /*selector*/, id /*unused*/, id array) {
  objc::Send<"objectAtIndex:">(array, size_t{0});
  return Probe::deallocs;
}

class PlainCalls : public InEachMode {
 protected:
  void SetUp() override {
    InEachMode::SetUp();
    const auto method = [](const char* name, auto* function, const char* types) {
      return objc::MethodDefinition{sel_registerName(name), objc::AsImplementation(function),
                                    types};
    };
    static const Class cls = objc::RegisterClass({
        .name = "PlainCallee",
        .superclass = objc::ClassNamed<"NSObject">(),
        .methods = {method("mixed::::::::", Mixed, "v@:fcdS@dBf"),
                    method("floats:::::", Floats, "d@:ddddd"),
                    method("integers:::::", Integers, "i@:iiiii"), method("half:", Half, "f@:f"),
                    method("same:", Same, "d@:d"), method("quarter", Quarter, "d@:"),
                    method("use:reading:", DeallocsAfterReading, "i@:@@")},
    });
    Run(fmt::format("globalThis.callee = {}.new()", class_getName(cls)));
  }
};
BRIDGE_TEST_IN_EACH_MODE(PlainCalls);

// A Proxy of the receiver takes the general path.
TEST_P(PlainCalls, PassWhatTheGeneralPathPasses) {
  for (const std::string receiver : {"callee", "new Proxy(callee, {})"}) {
    Run(receiver + ".mixed(1.5, -2, 3.25, 65535, callee, -0, true, 8)");
    EXPECT_EQ(received, "1.5 -2 3.25 65535 PlainCallee -0 true 8");
    Run(receiver + ".mixed(true, 255.9, false, -1, undefined, Infinity, 256, 0.1)");
    EXPECT_EQ(received, "1 -1 0 65535 nil inf true 0.1");
    EXPECT_EQ(Run(receiver + ".floats(1, 2, 3, 4, 5)"), "54321");
    EXPECT_EQ(Run(receiver + ".integers(1, 2, 3, 4, 5)"), "54321");
    EXPECT_EQ(Run(receiver + ".half(-3)"), "-1.5");
    EXPECT_EQ(Run(receiver + ".quarter()"), "0.25");
    EXPECT_EQ(Run("[NaN, -0, 2 ** 31].every((n) => Object.is(" + receiver + ".same(n), n))"),
              "true");
  }
}

TEST_P(PlainCalls, StartOverAtAnArgumentThatNeedsConverting) {
  Run("callee.mixed(1, 2n, 3, 4, [], Object(6), false, 8)");
  EXPECT_EQ(received, "1 2 3 4 ArrayAdapter 6 false 8");
}

TEST_P(PlainCalls, RefuseWrongArgumentsBeforeNativeCodeRuns) {
  received.clear();
  for (const char* arguments :
       {"1, 2, 3, 4, callee, 6, true", "1, 2, 3, 4, callee, 6, true, '8'",
        "null, 2, 3, 4, callee, 6, true, 8", "1, 2, 3, 4, NSObject.alloc(), 6, true, 8"}) {
    EXPECT_TRUE(Run(fmt::format("callee.mixed({})", arguments)).starts_with("threw ")) << arguments;
  }
  EXPECT_EQ(received, "");
  EXPECT_TRUE(Run("callee.half.call(NSObject.new(), 1)").starts_with("threw "));
}

TEST_P(PlainCalls, KeepAnArgumentThatACallbackReleases) {
  EXPECT_EQ(Run(R"(
    const probe = BridgeProbe.new();
    const Releasing = NSObject.extend(
      {objectAtIndex: () => void __releaseNativeCounterpart(probe)},
      {exposedMethods: {"objectAtIndex:": {returns: interop.types.id, params: [interop.types.uint64]}}});
    callee.useReading(probe, Releasing.new()))"),
            "0");
  EXPECT_EQ(Probe::deallocs, 1);
}

TEST_P(PlainCalls, SeeAMethodThatAScriptReplacesAfterManyCalls) {
  EXPECT_EQ(Run(R"(
    const names = Object.getOwnPropertyNames(PlainCallee.prototype).join();
    let sum = 0;
    for (let i = 0; i < 4000; ++i) {
      if (i === 2000) PlainCallee.prototype.quarter = () => 1;
      sum += callee.quarter();
    }
    [sum, names === Object.getOwnPropertyNames(PlainCallee.prototype).join()])"),
            "2500,true");
}

}  // namespace
}  // namespace bridge::test
