#include "sanitizers/defects.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "sanitizers/annotations.h"
#include "sanitizers/instrumentation.h"

namespace sanitizers {
namespace {

[[noreturn]] void CommitAndExit(std::string_view defect) {
  CommitDefect(defect);
  std::exit(0);
}

TEST(SanitizersDeathTest, CatchEachDefectOfThisBuild) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  int caught = 0;
  for (const Defect& defect : kDefects) {
    if (defect.sanitizer != kSanitizer) continue;
    EXPECT_DEATH(CommitAndExit(defect.name), std::string(defect.report));
    ++caught;
  }
  EXPECT_EQ(caught > 0, kSanitizer != "none");
}

TEST(Sanitizers, IgnoreLeaksHidesWhatIsAllocatedInItsScope) {
  {
    const IgnoreLeaks ignored;
    for (int i = 0; i < 100; ++i) [[maybe_unused]]
      int* volatile leaked = new int(i);
  }
  EXPECT_FALSE(ReportLeaks());
}

}  // namespace
}  // namespace sanitizers
