#include "supervisor/values.h"

#include <gtest/gtest.h>

#include "base/errors.h"

namespace bridgefuzz {
namespace {

TEST(Values, ReadsTimes) {
  EXPECT_EQ(ParseSeconds("90"), 90);
  EXPECT_EQ(ParseSeconds("1.5M"), 90);
  EXPECT_EQ(ParseSeconds("1h 30min"), 5400);
  EXPECT_EQ(ParseSeconds("500ms"), 0.5);
}

TEST(Values, RefusesWhatIsNoTimeOrMightBeMisread) {
  for (const char* text : {"", "0", "-5s", "s", "1h30", "1,5m", "1.2.3s", "1e9", "nan", "9999d"}) {
    EXPECT_THROW(ParseSeconds(text), InputError) << text;
  }
}

TEST(Values, CountsShardsFromOne) {
  EXPECT_EQ(ParseShard("2/4").index, 2);
  EXPECT_EQ(ParseShard("2/4").count, 4);
  for (const char* text : {"0/4", "5/4", "1/0", "2", "a/b", "1/2/3", "-1/2"}) {
    EXPECT_THROW(ParseShard(text), InputError) << text;
  }
}

TEST(Values, ReadsListsOfModes) {
  EXPECT_EQ(ParseModes("Rooted, canary/all,rooted/extended,"),
            (std::vector{Mode::kRootedExtended, Mode::kCanaryAll}));
  EXPECT_EQ(ParseModes("all").size(), kAllModes.size());
  EXPECT_THROW(ParseModes(","), InputError);
  EXPECT_THROW(ParseModes("rotted"), InputError);
}

}  // namespace

}  // namespace bridgefuzz
