#include "fuzzers/case/shrinker.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fuzzers/case/random.h"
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

constexpr size_t kLongLines = 4000;

// Generated cases, each with names of its own, and the lines of `cause` far apart among them.
Case LongCase(const std::vector<std::string>& cause, uint64_t seed) {
  std::vector<std::string> lines;
  for (uint64_t i = 0; lines.size() < kLongLines; ++i) {
    Case part = GenerateCase({.areas = {Area::kCore, Area::kObjects, Area::kDeallocs}}, seed + i);
    for (Name& name : part.names) name.text += "-" + std::to_string(i);
    for (const Operation& line : part.operations) lines.push_back(PrintOperation(part, line));
  }
  const size_t first = seed % 1000;
  for (size_t i = 0; i < cause.size(); ++i) {
    const size_t position = first + i * (lines.size() - first) / (cause.size() - 1);
    lines.insert(lines.begin() + static_cast<ptrdiff_t>(position), cause[i]);
  }
  std::string body;
  for (const std::string& line : lines) body += line + "\n";
  return Parsed(body);
}

struct Cost {
  size_t attempts = 0;
  size_t lines = 0;
};

// The case fails while it has the lines of `cause`, in their order.
Cost CostOfFinding(const std::vector<std::string>& cause, const Case& whole, ShrinkHints hints) {
  const auto has_cause = [&](const Case& candidate) {
    size_t found = 0;
    for (const Operation& line : candidate.operations) {
      found += found < cause.size() && PrintOperation(candidate, line) == cause[found];
    }
    return found == cause.size();
  };
  size_t lines = 0;
  const auto still_fails = [&](const Case& candidate) {
    lines += candidate.operations.size();
    return has_cause(candidate);
  };
  const ShrinkResult result = ShrinkCase(whole, still_fails, kNever, std::move(hints));
  EXPECT_EQ(result.shrunk.operations.size(), cause.size());
  return {result.attempts, lines};
}

TEST(ShrinkerTest, AScatteredCauseCostsAFewRunsOfALongCase) {
  const std::vector<std::vector<std::string>> causes = {
      {"main  new x plain", "main  drop x", "bg1   gc"},
      {"main  new x plain", "main  new y plain", "main  link x y"}};
  for (const std::vector<std::string>& cause : causes) {
    for (const uint64_t seed : {100, 1900}) {
      SCOPED_TRACE(cause.back() + ", seed " + std::to_string(seed));
      const Case whole = LongCase(cause, seed);
      const Cost blind = CostOfFinding(cause, whole, {});
      EXPECT_LT(blind.attempts, 100U);
      EXPECT_LT(blind.lines, kLongLines * 4);

      const auto x = std::ranges::find(whole.names, "x", &Name::text) - whole.names.begin();
      const Cost hinted = CostOfFinding(cause, whole, {.named = {static_cast<NameId>(x)}});
      EXPECT_LT(hinted.attempts, 70U);
      EXPECT_LT(hinted.lines, kLongLines / 2);

      const Cost misled = CostOfFinding(cause, whole, {.named = {0}});
      EXPECT_LT(misled.lines, kLongLines * 4);
    }
  }
}

TEST(ShrinkerTest, TwoObjectsOfATangleCostAFewRuns) {
  constexpr size_t kObjects = 200;
  const std::vector<std::string> cause = {"main  new o3 plain", "main  new o190 plain",
                                          "main  own o3 o190"};
  std::string body;
  for (size_t i = 0; i < kObjects; ++i) body += fmt::format("main new o{} plain\n", i);
  Random random(1);
  for (size_t i = kObjects; i < kLongLines; ++i) {
    const size_t from = random.Below(kObjects);
    body += fmt::format("main link o{} o{}\n", from, random.Below(kObjects));
  }
  const Cost cost = CostOfFinding(cause, Parsed(body + cause.back()), {});
  EXPECT_LT(cost.attempts, 100U);
  EXPECT_LT(cost.lines, kLongLines * 4);
}

TEST(ShrinkerTest, ALongCaseAboutOneObjectCostsLessThanOneRun) {
  const std::vector<std::string> cause = {"main  new x plain", "main  retain x", "bg1   gc"};
  std::string body;
  for (const std::string& line : cause) {
    for (size_t i = 0; i < kLongLines / 6 && !body.empty(); ++i) {
      body += "main set x " + std::to_string(i) + "\nbg2 call x\nmain gc\n";
    }
    body += line + "\n";
  }
  EXPECT_LT(CostOfFinding(cause, Parsed(body), {}).lines, kLongLines / 8);
}

TEST(ShrinkerTest, MakesNoAttemptThatThereIsNoTimeFor) {
  const ShrinkResult result =
      ShrinkCase(GenerateCase({}, 1), [](const Case&) { return true; }, kNever,
                 {.has_time_for = [](const Case&) { return false; }});
  EXPECT_FALSE(result.finished);
  EXPECT_EQ(result.attempts, 0U);
}

TEST(ShrinkerTest, ExcerptsOfALongCaseAreValid) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Case failing = GenerateCase(
        {.areas = AreaSet::All(), .racing_objects = 16, .max_operations = 300, .max_bytes = 20'000},
        seed);
    size_t asked = 0;
    const auto still_fails = [&](const Case& candidate) {
      EXPECT_TRUE(RoundTrips(candidate)) << "seed " << seed;
      return false;
    };
    ShrinkCase(failing, still_fails, kNever,
               {.failing_line = failing.operations.size() - 1 - seed,
                .has_time_for = [&](const Case&) { return ++asked < 20; }});
  }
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
