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

TEST(Printable, KeepsUtf8AndEscapesOtherBytes) {
  EXPECT_EQ(Printable("é 日 😀\n"), "é 日 😀\n");
  // Latin-1, an overlong form, half a surrogate pair, and a character that is cut short.
  EXPECT_EQ(Printable("\xe9t \xc0\xaf \xed\xa0\xbd \xf0\x9f"),
            R"(\xe9t \xc0\xaf \xed\xa0\xbd \xf0\x9f)");
}

TEST(Abridge, SplitsNoCharacter) {
  const std::string text = "aé日😀aé日😀aé日😀";
  for (size_t limit = 0; limit < text.size(); ++limit) {
    EXPECT_EQ(Printable(Abridge(text, limit)), Abridge(text, limit)) << limit;
  }
}

}  // namespace
}  // namespace bridgefuzz
