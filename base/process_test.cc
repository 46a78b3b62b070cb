#include "base/process.h"

#include <gtest/gtest.h>

#include "base/test_support.h"

namespace bridgefuzz {
namespace {

TEST(Process, APauseDoesNotCountAsSilence) {
  EXPECT_TRUE(OutlastsAPause([](double seconds) {
    Process({{"sleep", "1000"}}, Process::Wiring::kOutput).Read(SecondsFromNow(seconds));
  }));
}

TEST(Process, APauseDoesNotCountAgainstARun) {
  EXPECT_TRUE(OutlastsAPause(
      [](double seconds) { RunLogged({{"sh", "-c", "ulimit -c 0; exec sleep 1000"}}, seconds); }));
}

}  // namespace
}  // namespace bridgefuzz
