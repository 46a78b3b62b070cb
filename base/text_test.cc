#include "base/text.h"

#include <gtest/gtest.h>

namespace bridgefuzz {
namespace {

// Users keep these values, as the IDs of findings and the names of corpus entries.
TEST(Fingerprint, NeverChanges) {
  EXPECT_EQ(Fingerprint(""), "efd01f60ba992926");
  EXPECT_EQ(Fingerprint("a"), "82a2a958a9bece5b");
  EXPECT_EQ(Fingerprint("bridgefuzz 1\n\nmain  gc\n"), "b91a315852b30cf3");
  EXPECT_EQ(Fingerprint(std::string_view("\xff\0\x80", 3)), "07b5cbebc9388e00");
  EXPECT_EQ(Fingerprint(std::string(1000, 'x')), "27c232bef26106ba");
}

}  // namespace
}  // namespace bridgefuzz
