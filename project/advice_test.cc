#include "project/advice.h"

#include <gtest/gtest.h>

namespace bridgefuzz {
namespace {

std::string ProblemOn(Platform platform, const std::string& error) {
  return AdviseOnCompiling("A.m:1:9: " + error + "\n", true, platform).problem;
}

TEST(Advice, AMissingHeaderIsApplesOnlyWhereItCanBe) {
  const std::string security = "fatal error: 'Security/Security.h' file not found";
  EXPECT_EQ(ProblemOn(Platform::kLinux, security), "Security is Apple's alone");
  EXPECT_EQ(ProblemOn(Platform::kMacOs, security), "Security/Security.h was not found");
  EXPECT_EQ(ProblemOn(Platform::kMacOs, "fatal error: module 'UIKit' not found"),
            "UIKit is not on macOS or Linux");
  EXPECT_EQ(ProblemOn(Platform::kLinux, "fatal error: 'mach/task.h' file not found"),
            "mach/task.h is Apple's alone");
  EXPECT_EQ(ProblemOn(Platform::kLinux, "fatal error: 'PromiseKit/Promise.h' file not found"),
            "PromiseKit/Promise.h was not found");
}

TEST(Advice, ANameIsApplesOnlyByAWholePrefix) {
  const auto problem = [](const std::string& name) {
    return ProblemOn(Platform::kLinux, "error: use of undeclared identifier '" + name + "'");
  };
  EXPECT_EQ(problem("SecItemAdd"), "SecItemAdd is part of Security, which is Apple's alone");
  EXPECT_EQ(problem("NSUserActivity"), "Linux has no NSUserActivity in its Foundation");
  EXPECT_EQ(problem("NSString"), "it does not import Foundation");
  for (const char* own : {"Second", "CAPACITY", "UINT", "photo"}) EXPECT_EQ(problem(own), "");
}

TEST(Advice, OnlyADiagnosticCanSpeakOfArc) {
  using enum Advice::Cause;
  const auto cause = [](const char* said, bool arc) { return AdviseOnCompiling(said, arc).cause; };
  EXPECT_EQ(cause("A.m:2:2: warning: This file needs ARC [-W#warnings]", false), kNeedsArc);
  EXPECT_EQ(cause("A.m:2:2: error: ARC forbids explicit message send", true), kRefusesArc);
  EXPECT_EQ(cause("ARC/A.m:2:2: error: expected ';'\n  2 | x = 1 // ARC\n", true), kUnknown);
}

TEST(Advice, AnUndefinedSymbolIsReadFromEitherLoader) {
  const std::string link = R"(sqlite3_open is undefined; add "-lsqlite3" to native.linkFlags)";
  EXPECT_EQ(AdviseOnLoading("lib.so: undefined symbol: sqlite3_open", Platform::kLinux), link);
  EXPECT_EQ(AdviseOnLoading("dlopen(lib.so, 0x000A): symbol not found in flat namespace "
                            "'_sqlite3_open'",
                            Platform::kMacOs),
            link);
  EXPECT_EQ(AdviseOnLoading("Symbol not found: _OBJC_CLASS_$_NSView", Platform::kMacOs),
            R"(NSView is undefined; add "-framework", "AppKit" to native.linkFlags)");
  EXPECT_EQ(AdviseOnLoading("lib.so: invalid ELF header"), "");
}

}  // namespace
}  // namespace bridgefuzz
