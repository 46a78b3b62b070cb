#include "fuzzers/case/shrinker.h"

#include <map>
#include <set>

#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

constexpr auto kNever = std::chrono::steady_clock::time_point::max();

// An object is made, dropped while nothing retains it, and then a background thread collects.
bool CollectsInBackground(const Case& candidate) {
  std::map<NameId, int> owners;
  bool dropped = false;
  for (const Operation& operation : candidate.operations) {
    const NameId name = operation.arguments[0];
    if (operation.opcode == Opcode::kNew) owners[name] = 0;
    if (operation.opcode == Opcode::kGc && operation.thread != Thread::kMain && dropped)
      return true;
    if (!owners.contains(name)) continue;
    if (operation.opcode == Opcode::kRetain) ++owners[name];
    if (operation.opcode == Opcode::kRelease) --owners[name];
    if (operation.opcode == Opcode::kDrop && owners[name] == 0) dropped = true;
  }
  return false;
}

TEST(ShrinkerTest, GeneratedFailuresShrinkToOneCaseInFewAttempts) {
  const Case smallest = Parsed("main new a plain\nmain drop a\nbg1 gc");
  size_t failures = 0;
  size_t attempts = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Case failing = GenerateCase({.options = {Option::kGcStress}}, seed);
    if (!CollectsInBackground(failing)) continue;
    const ShrinkResult result = ShrinkCase(failing, CollectsInBackground, kNever);
    EXPECT_TRUE(result.finished);
    EXPECT_EQ(PrintCase(result.shrunk), PrintCase(smallest)) << "seed " << seed;
    ++failures;
    attempts += result.attempts;
  }
  EXPECT_GT(failures, 20U);
  EXPECT_LT(attempts, failures * 40);
}

TEST(ShrinkerTest, AsksOnlyAboutValidCasesAndNeverTwice) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Case failing = GenerateCase(kEveryArea, seed);
    std::set<std::string> asked;
    const auto still_fails = [&](const Case& candidate) {
      EXPECT_TRUE(RoundTrips(candidate)) << "seed " << seed;
      EXPECT_TRUE(asked.insert(PrintCase(candidate)).second) << "seed " << seed;
      return candidate.operations.size() * 2 >= failing.operations.size();
    };
    const ShrinkResult result = ShrinkCase(failing, still_fails, kNever);
    EXPECT_EQ(result.attempts, asked.size());
  }
}

TEST(ShrinkerTest, FindsAFewLinesAmongThousands) {
  std::string body = "mode canary\nmain new needle extended\n";
  for (int i = 0; i < 2000; ++i) body += i == 700 ? "bg2 drop needle\n" : "main call needle\n";
  const ShrinkResult result =
      ShrinkCase(Parsed(body + "bg4 gc minor"), CollectsInBackground, kNever);
  EXPECT_EQ(result.shrunk, Parsed("mode canary\nmain new a plain\nmain drop a\nbg1 gc"));
  EXPECT_LT(result.attempts, 120U);
}

TEST(ShrinkerTest, StopsAtTheDeadline) {
  const Case failing = GenerateCase({}, 1);
  const ShrinkResult result =
      ShrinkCase(failing, [](const Case&) { return true; }, std::chrono::steady_clock::now());
  EXPECT_FALSE(result.finished);
  EXPECT_EQ(result.attempts, 0U);
  EXPECT_EQ(result.shrunk, failing);
}

TEST(ShrinkerTest, TrimmingOnlyRemovesLines) {
  const Case whole = Parsed(
      "main new a extended\nmain new b plain\nmain retain b\nmain turn\nmain drop a\nbg2 gc");
  EXPECT_EQ(PrintCase(TrimCase(whole, CollectsInBackground, kNever).shrunk),
            PrintCase(Parsed("main new a extended\nmain drop a\nbg2 gc")));
}

TEST(ShrinkerTest, LinesAboutANameKeepWhatItMeets) {
  const Case whole = Parsed(
      "main new a plain\nmain new b plain\nmain new c plain\nmain link a b\nmain retain c\n"
      "main drop b\nmain gc");
  EXPECT_EQ(PrintCase(LinesLeadingTo(whole, {whole.operations[0].arguments[0]}, {})),
            PrintCase(Parsed("main new a plain\nmain new b plain\nmain link a b\nmain drop b\n"
                             "main gc")));
}

TEST(ShrinkerTest, LinesLeadToNothingIfTheyAreLateOrSkipped) {
  const Case whole = Parsed("main new a plain\nmain release a\nmain drop a\nmain gc");
  EXPECT_EQ(PrintCase(LinesLeadingTo(whole, {.last_line = 2}, std::vector<uint32_t>{1})),
            PrintCase(Parsed("main new a plain\nmain drop a")));
}

TEST(ShrinkerTest, LinesAboutAnyNameAreACase) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Case whole = GenerateCase(kEveryArea, seed);
    const std::vector<uint32_t> skipped = {1, 4, 9};
    for (size_t name = 0; name < whole.names.size(); ++name) {
      Case part =
          LinesLeadingTo(whole, {static_cast<NameId>(name), static_cast<uint32_t>(seed)}, skipped);
      RenameCanonically(part);
      EXPECT_TRUE(RoundTrips(part)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace bridgefuzz
