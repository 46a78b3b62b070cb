#include "reports/sanitizer_log.h"

#include <gtest/gtest.h>

#include "reports/report.h"

namespace bridgefuzz {
namespace {

TEST(SanitizerLogTest, AFailedAssertionHasOneSignatureWhoeverCalled) {
  const auto signature = [](const std::string& caller) {
    return ParseSanitizerLog(
               "a.cc:1: Assertion `x' failed.\n==1==ERROR: AddressSanitizer: ABRT on unknown\n"
               "    #0 0x1 in bridge::Push() a.cc:1\n    #1 0x2 in bridge::" +
               caller + "() a.cc:2\n")
        ->signature;
  };
  EXPECT_EQ(signature("Collect"), "abort / bridge::Push");
  EXPECT_EQ(signature("Release"), "abort / bridge::Push");
}

TEST(SanitizerLog, ACrashKeepsTheSignatureThatStoredIdsWereMadeOf) {
  const auto signature = [](const std::string& first, const std::string& second) {
    return ParseSanitizerLog(
               "==1==ERROR: AddressSanitizer: SEGV on unknown\n    #0 0x1 in bridge::" + first +
               "() a.h:1\n    #1 0x2 in bridge::" + second + "() a.cc:2\n")
        .value()
        .signature;
  };
  EXPECT_EQ(
      signature("CallWithWords", "SendInRegisters"),
      "bad memory access / bridge::CallWithWords < bridge::NativeCall::Invoke < bridge::Send");
  EXPECT_EQ(
      signature("CallWithFloats", "SendInRegisters"),
      "bad memory access / bridge::Signature::Call < bridge::NativeCall::Invoke < bridge::Send");
  EXPECT_EQ(signature("RetainTable::Find", "HasNativeOwner"),
            "bad memory access / bridge::RetainLedger::Find < bridge::HasNativeOwner");
}

TEST(SanitizerLog, AFatalErrorOfV8IsTitledWithItsReason) {
  const auto failure = ParseSanitizerLog(
      "#\n# Fatal error in , line 0\n# Invoke in a collection\n#\n"
      "    libv8.so(V8_Fatal(char const*, ...)+0x1a5) [0x7f]\n"
      "==1==ERROR: AddressSanitizer: TRAP on unknown\n    #0 0x1 in bridge::Run() a.cc:1\n");
  EXPECT_NE(failure->title.find("Invoke in a collection"), std::string::npos) << failure->title;
}

TEST(SanitizerLog, SignatureIsTheKindAndTheBridgesFunctions) {
  const Failure failure = ParseSanitizerLog(R"(noise
==71==ERROR: AddressSanitizer: heap-use-after-free on address 0x7b1 at pc 0x55d bp 0x7ff sp 0x7fe
READ of size 8 at 0x7b1 thread T3
    #0 0x55d0 in std::vector<int, std::allocator<int>>::size() const /a b/stl_vector.h:9:1
    #1 0x55d1 in void bridge::(anonymous namespace)::Visit<bridge::Wrapper*>(bridge::Wrapper*) /a b/x.cc:3:5
    #2 0x55d2 in bridge::Queue::Drain(int)::$_0::operator()() const /a b/queue.cc:40:2
    #3 0x55d2 in bridge::Queue::Drain(int) /a b/queue.cc:44:2
    #4 0x7f00  (/lib/libnode.so.108+0x123)
    #5 0x55d3 in bridge::Loop::Run[abi:cxx11]() /a b/loop.cc:1:1
    #6 0x55d4 in bridge::Runtime::RunUntilIdle() /a b/bridge.cc:1:1

freed by thread T0 here:
    #0 0x55d5 in bridge::Other() /a b/other.cc:1:1
)")
                              .value();
  EXPECT_EQ(failure.check, "sanitizer");
  EXPECT_EQ(failure.title, "heap-use-after-free in bridge::Visit");
  EXPECT_EQ(failure.signature,
            "heap-use-after-free / bridge::Visit < bridge::Queue::Drain < bridge::Loop::Run");
}

TEST(SanitizerLog, TheBridgeInterfaceIsNoPartOfASignature) {
  const Failure failure = ParseSanitizerLog(R"(
==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1
    #0 0x1 in bridgefuzz::NativeSide::Perform(Action const&) /a/native_side.mm:1:1
    #1 0x2 in bridgefuzz::BuiltinRun::Perform(Action const&, int) /a/builtin_run.cc:1:1
    #2 0x3 in bridgefuzz::CaseRun::Perform(Operation const&, int) /a/case_run.cc:1:1
)")
                              .value();
  EXPECT_EQ(failure.signature,
            "heap-use-after-free / bridgefuzz::NativeSide::Perform < bridgefuzz::CaseRun::Perform");
}

TEST(SanitizerLog, ARaceIsTheSameFromEitherSide) {
  const auto race = [](const std::string& first, const std::string& second) {
    return ParseSanitizerLog(
               "WARNING: ThreadSanitizer: data race (pid=9)\n  Write of size 8:\n    #0 " + first +
               "() /x.cc:1 (fuzz+0x1) (BuildId: 1)\n\n  Previous read of size 8:\n    #0 " +
               second + "() /x.cc:2 (fuzz+0x2)\n")
        .value();
  };
  EXPECT_EQ(race("bridge::B", "bridge::A").title, "data race between bridge::A and bridge::B");
  EXPECT_EQ(FindingId(race("bridge::A", "bridge::B")), FindingId(race("bridge::B", "bridge::A")));
  EXPECT_NE(FindingId(race("bridge::A", "bridge::B")), FindingId(race("bridge::A", "bridge::C")));
}

TEST(SanitizerLog, ACrashIsTheSameUnderEitherSanitizer) {
  const auto asan = ParseSanitizerLog(
      "==1==ERROR: AddressSanitizer: SEGV on unknown address 0x0 (pc 0x1 T0)\n"
      "    #0 0x1 in objc_msg_lookup (/lib/libobjc.so.4+0x1)\n    #1 0x2 in bridge::Send(int) "
      "/x.cc:1:2\n");
  const auto tsan = ParseSanitizerLog(
      "==2==ERROR: ThreadSanitizer: SEGV on unknown address 0x8 (pc 0x3 T7)\n"
      "    #0 objc_msg_lookup <null> (libobjc.so.4+0x1)\n    #1 bridge::Send(int) /x.cc:7:2 "
      "(fuzz+0x2)\n");
  EXPECT_EQ(asan.value().check, "crash");
  EXPECT_EQ(asan->signature, "bad memory access / bridge::Send");
  EXPECT_EQ(tsan.value().signature, asan->signature);
}

TEST(SanitizerLog, ValuesStayOutOfSignatures) {
  EXPECT_EQ(ParseSanitizerLog("x.cc:3:9: runtime error: index 7 out of bounds for type 'int[4]'\n"
                              "    #0 0x1 in bridge::F() /x.cc:3:9\n")
                .value()
                .signature,
            "index / bridge::F");
  EXPECT_EQ(
      ParseSanitizerLog("==1== ERROR: libFuzzer: out-of-memory (used: 3100Mb; exceeds: 3072Mb)\n")
          .value()
          .title,
      "out of memory");
}

TEST(SanitizerLog, ADeathWithNoReportIsStillExplained) {
  EXPECT_FALSE(ParseSanitizerLog("#2 INITED cov: 1 exec/s: 0\n"));
  EXPECT_EQ(ExplainDeath("", 139).title, "the process died of signal 11");
}

TEST(SanitizerLog, AnExceptionOnMacOSIsTitledWithItsReason) {
  const auto failure = ParseSanitizerLog(
      "*** Terminating app due to uncaught exception 'Odd', reason: 'no'\n"
      "*** First throw call stack:\n(\n\t2   Foundation  0x1 -[NSAssertionHandler handle:] + 8\n)\n"
      "libc++abi: terminating due to uncaught exception of type NSException\n"
      "==1==ERROR: AddressSanitizer: ABRT on unknown\n    #0 0x1 in bridge::Run() a.cc:1\n");
  EXPECT_EQ(failure->title, "*** Terminating app due to uncaught exception 'Odd', reason: 'no'");
}

TEST(SanitizerLog, OnlyAFrameWithFileAndLineShowsDebugInformation) {
  const auto shows = [](std::string_view log) { return HasFrameWithLine(log, "f.cc"); };
  EXPECT_TRUE(shows("    #1 0x1 in own::(anonymous namespace)::F() /a b/f.cc:16:3\n"));
  EXPECT_TRUE(shows("    #0 own::F() /a/f.cc:7 (program:arm64+0x1)\n"));
  EXPECT_FALSE(shows("    #0 0x1 in own::F()+0x2c (/a/program:arm64+0x100003f2c)\n"));
  EXPECT_FALSE(shows("    #0 own::F() /a/f.cc (program+0x1)\n    #1 own::G() /a/f.cc:0:0\n"));
  EXPECT_FALSE(shows("    #0 Invoke<(lambda at /a/f.cc:7:3)>\n"));
  EXPECT_FALSE(shows("/a/f.cc:22:3: runtime error: overflow\n    #0 0x1 in main /a/main.cc:3\n"));
}

TEST(FindingId, NeverChangesAndIgnoresTheWording) {
  EXPECT_EQ(FindingId({"leak", "a remains", "object remains / teardown", ""}), "35912c64");
  EXPECT_EQ(FindingId({"leak", "b remains", "object remains / teardown", "x", 4}), "35912c64");
}

}  // namespace

}  // namespace bridgefuzz
