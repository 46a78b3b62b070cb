#include "reports/leak_log.h"

#include <gtest/gtest.h>

#include <array>

#include "reports/sanitizer_log.h"

namespace bridgefuzz {
namespace {

const std::array<std::filesystem::path, 1> kLeakySources = {"/my (app)/A.m"};

// A stack as project/allocation_callers.cc records it, for an object that Foundation allocated.
std::string LeakOf(const std::string& kind, std::initializer_list<std::string> callers) {
  std::string text = "\n" + kind + " leak of 8 byte(s) in 1 object(s) allocated from:\n";
  text += "    #0 0x1 in __asan_update_allocation_context (/host+0x1)\n";
  text += "    #1 0x1 in bridgefuzz::RecordAllocationCallersFrom(void*) /a.cc:1:1\n";
  for (const std::string& caller : callers)
    text += "    #2 0x1 in " + caller + " /my (app)/A.m:7:3\n";
  return text +
         "    #3 0x1 in bridgefuzz::EndOfAllocationCallers() /a.cc:2:1\n"
         "    #4 0x1 in malloc (/host+0x2)\n"
         "    #5 0x1 in NSAllocateObject (/libgnustep-base.so+0x3)\n";
}

std::vector<LoggedFailure> LeaksOf(const std::string& stacks) {
  return ParseLeaks("==1==ERROR: LeakSanitizer: detected memory leaks\n" + stacks, {kLeakySources});
}

TEST(LeakLog, LeaksThatShareAnAllocatorDifferByTheirCallers) {
  const auto leaks =
      LeaksOf(LeakOf("Direct", {"Make", "First"}) + LeakOf("Direct", {"Make", "Second"}) +
              LeakOf("Direct", {"Make", "First"}));
  ASSERT_EQ(leaks.size(), 2);
  EXPECT_EQ(leaks[0].failure.title, "memory leak in Make (A.m:7), called from First (A.m:7)");
  EXPECT_EQ(leaks[1].failure.signature, "memory leak / the project's Make < the project's Second");
  EXPECT_EQ(leaks[1].failure.former_signature, "memory leak / malloc < NSAllocateObject");
  EXPECT_EQ(leaks[1].log.find("First"), std::string::npos);
}

TEST(LeakLog, WhatALeakHoldsIsNoOtherLeak) {
  EXPECT_EQ(LeaksOf(LeakOf("Direct", {"First"}) + LeakOf("Indirect", {"Init", "First"})).size(), 1);
}

TEST(LeakLog, ADirectLeakDoesNotHideACycle) {
  const auto leaks = LeaksOf(LeakOf("Direct", {"First"}) + LeakOf("Indirect", {"Init", "Second"}) +
                             LeakOf("Indirect", {"Second"}));
  ASSERT_EQ(leaks.size(), 2);
  EXPECT_EQ(leaks[1].failure.signature, "memory leak / the project's Second");
}

TEST(LeakLog, ALeakOfTheBridgeKeepsItsSignature) {
  const auto leaks = LeaksOf(
      "Direct leak of 1 byte(s):\n    #0 0x1 in malloc (/host+0x2)\n"
      "    #1 0x1 in bridge::Keep(int) /a.cc:1:1\n");
  EXPECT_EQ(leaks.at(0).failure.signature, "memory leak / bridge::Keep");
  EXPECT_EQ(leaks.at(0).failure.former_signature, "");
}

TEST(LeakLog, ALibrarysOwnLeakDoesNotTakeTheFormerIdOfTheProjects) {
  const auto leaks = LeaksOf(LeakOf("Direct", {}) + LeakOf("Direct", {"First"}));
  ASSERT_EQ(leaks.size(), 2);
  EXPECT_EQ(leaks[0].failure.former_signature, leaks[1].failure.former_signature);
  EXPECT_NE(leaks[0].failure.signature, leaks[1].failure.former_signature);
}

TEST(LeakLog, AReportThatWasCutOffIsStillALeak) {
  EXPECT_TRUE(IsMemoryLeak(ExplainDeath("==1==ERROR: LeakSanitizer: detected memory leaks", 1)));
}

TEST(LeakLog, AReaderSeesAnOrdinaryStack) {
  EXPECT_EQ(WithCallersInOrder(LeakOf("Direct", {"First"})),
            "\nDirect leak of 8 byte(s) in 1 object(s) allocated from:\n"
            "    #0 0x1 in malloc (/host+0x2)\n"
            "    #1 0x1 in NSAllocateObject (/libgnustep-base.so+0x3)\n"
            "    #2 0x1 in First /my (app)/A.m:7:3\n");
}

}  // namespace
}  // namespace bridgefuzz
