#include "reports/known_findings.h"

#include <gtest/gtest.h>

#include "base/errors.h"

namespace bridgefuzz {
namespace {

Finding Judge(std::string_view text, int day) {
  Finding finding{.id = "3f2a91c0", .failure = {}, .cell = {}};
  KnownFindings(text, "known.txt").Apply(finding, std::chrono::year(2030) / 1 / day);
  return finding;
}

std::string Refusal(std::string_view text) {
  try {
    Judge(text, 1);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(KnownFindings, HoldThroughTheirLastDay) {
  EXPECT_EQ(Judge("3f2a91c0 2030-01-15 why", 15).acceptance, Acceptance::kKnown);
  EXPECT_EQ(Judge("3f2a91c0 2030-01-15 why", 16).acceptance, Acceptance::kExpired);
  EXPECT_EQ(Judge("00000000 2030-01-15 why", 1).acceptance, Acceptance::kNone);
}

TEST(KnownFindings, AFormerIdAcceptsUntilTheNewOneIsListed) {
  const auto judge = [](const std::string& text, const std::string& former_signature) {
    Finding finding{.id = "3f2a91c0", .failure = {"leak", "", "new", ""}, .cell = {}};
    finding.failure.former_signature = former_signature;
    KnownFindings(text, "known.txt").Apply(finding, std::chrono::year(2030) / 1 / 15);
    return finding.acceptance;
  };
  const std::string old_line = "35912c64 2030-01-15 why\n";
  EXPECT_EQ(judge(old_line, "object remains / teardown"), Acceptance::kKnown);
  EXPECT_EQ(judge(old_line, "another"), Acceptance::kNone);
  EXPECT_EQ(judge(old_line, ""), Acceptance::kNone);
  EXPECT_EQ(judge(old_line + "3f2a91c0 2030-01-14 why", "object remains / teardown"),
            Acceptance::kExpired);
}

TEST(KnownFindings, ReadAsPeopleSaveThem) {
  for (const char* text :
       {"\xef\xbb\xbf# note\r\n\r\n  3F2A91C0\t2030-01-15\tsee #4, soon \r\n",
        "3f2a91c0,2030-01-15,see #4, soon", "\r3f2a91c0\xc2\xa0 2030-01-15 see #4, soon\r"}) {
    EXPECT_EQ(Judge(text, 1).reason, "see #4, soon") << text;
  }
}

TEST(KnownFindings, RefusalsNameTheLineAndTheCause) {
  EXPECT_TRUE(Refusal("\n3f2a91 2030-01-15 x").starts_with("known.txt:2: '3f2a91' is not an ID"));
  EXPECT_TRUE(
      Refusal("3f2a91c0 01/02/2030 x").starts_with("known.txt:1: '01/02/2030' is not an expiry"));
  EXPECT_TRUE(
      Refusal("3f2a91c0 2030-02-30 x").starts_with("known.txt:1: '2030-02-30' is not an expiry"));
  EXPECT_TRUE(Refusal("3f2a91c0 2030-01-15").starts_with("known.txt:1: the reason is missing"));
  EXPECT_TRUE(Refusal("3f2a91c0 2030-01-15 x\n3f2a91c0 2031-01-15 y").starts_with("known.txt:2:"));
}

}  // namespace

}  // namespace bridgefuzz
