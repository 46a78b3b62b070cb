#include "runtime/interop/type_encoding.h"

#include <gtest/gtest.h>

#include <random>

#include "runtime/interop/reflection.h"

namespace bridge {
namespace {

std::string Canonical(std::string_view encoding) {
  const std::optional<std::vector<Type>> types = ParseTypes(encoding);
  if (!types) return "malformed";
  std::string canonical;
  for (const Type& type : *types) canonical += type.encoding;
  return canonical;
}

TEST(TypeEncoding, DropsOffsetsQualifiersAndNames) {
  EXPECT_EQ(Canonical("Vv24@0:8r*16"), "v@:*");
  EXPECT_EQ(Canonical(R"(@"NSString"16@0:8)"), "@@:");
  EXPECT_EQ(Canonical(R"({CGPoint="x"d"y"d})"), "{CGPoint=dd}");
  EXPECT_EQ(Canonical(R"(v@:@?<v@?@"NSError"^B>16)"), "v@:@?<v@?@^B>");
}

TEST(TypeEncoding, LaysOutStructsAsTheCompilerDoes) {
  struct Expected {
    char first;
    double second;
    std::array<int16_t, 3> third;
  };
  const Type type = ParseTypes("{Expected=cd[3s]}").value_or(std::vector<Type>(1)).front();
  ASSERT_EQ(type.members.size(), 3U);
  EXPECT_EQ(type.size, sizeof(Expected));
  EXPECT_EQ(type.members[1].offset, offsetof(Expected, second));
  EXPECT_EQ(type.members[2].offset, offsetof(Expected, third));
}

TEST(TypeEncoding, CanPointToWhatItCannotPass) {
  for (const std::string type : {"(u=if)", "{s=b3b5}", "{s=b0I3}", "{opaque}", "jd", "![16,16i]",
                                 "{s=[99999999999999999999i]}"}) {
    EXPECT_EQ(Signature::Of("v" + type), nullptr) << type;
    EXPECT_NE(Signature::Of("v^" + type), nullptr) << type;
  }
}

TEST(TypeEncoding, RefusesWhatIsMalformedOrPastALimit) {
  for (const std::string& encoding : std::vector<std::string>{
           "", "^", "{s=i", "[3i", "@\"open", "@?<v", "@?<v>", "%", "b",
           std::string(kMaxTypeDepth + 1, '^') + "i", std::string(kMaxEncodingLength + 1, 'i')}) {
    EXPECT_EQ(Canonical(encoding), "malformed") << encoding;
  }
}

TEST(TypeEncoding, TheCanonicalFormIsAFixedPoint) {
  constexpr std::string_view kAlphabet = "{}{}==[]()<>@@??^^iicdqvB:*\"r12b";
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  int parsed = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string encoding(1 + (random() % 8), ' ');
    for (char& letter : encoding) letter = kAlphabet[random() % kAlphabet.size()];
    const std::string canonical = Canonical(encoding);
    if (canonical == "malformed") continue;
    ++parsed;
    ASSERT_EQ(Canonical(canonical), canonical) << encoding;
  }
  EXPECT_GT(parsed, 1000);
}

TEST(Reflection, NamesMethodsAfterTheirSelectors) {
  EXPECT_EQ(ScriptName("setValue:forKey:"), "setValueForKey");
  EXPECT_EQ(ScriptName("add::"), "add");
}

}  // namespace
}  // namespace bridge
