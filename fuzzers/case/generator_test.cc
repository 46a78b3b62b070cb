#include "fuzzers/case/generator.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "fuzzers/case/line_generator.h"
#include "fuzzers/case/mutator.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

TEST(GeneratorTest, CasesRoundTripAndReachEveryOperationButAssertions) {
  std::set<Opcode> opcodes;
  std::set<Thread> threads;
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    const Case generated = GenerateCase(kEveryArea, seed);
    ASSERT_TRUE(RoundTrips(generated)) << "seed " << seed;
    for (const Operation& operation : generated.operations) {
      opcodes.insert(operation.opcode);
      threads.insert(operation.thread);
    }
  }
  for (const OperationSpec& spec : AllOperations()) {
    // With no project there is nothing for its operations to name.
    const bool expected = !spec.traits.Has(Trait::kAssertion) && spec.area != Area::kProject;
    EXPECT_EQ(opcodes.contains(spec.opcode), expected) << Usage(spec);
  }
  EXPECT_EQ(threads.size(), kThreadNames.size());
}

// By its text, so as not to depend on NeedsOf().
TEST(GeneratorTest, DrawsOnlyWhatTheCapabilitiesAllow) {
  const CaseSpace reduced = {.areas = AreaSet::All(), .capabilities = {Capability::kCallbacks}};
  std::string all;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    const Case foreign = GenerateCase(kEveryArea, seed);
    for (const Case& drawn : {GenerateCase(reduced, seed), MutateCase(foreign, reduced, seed)}) {
      ASSERT_TRUE(RoundTrips(drawn)) << "seed " << seed;
      all += PrintCase(drawn);
    }
  }
  for (const char* absent : {"together", "extend", "subclass", "typescript", " super", "start-",
                             "teardown", "release-counterpart", "exercise", "policy", " map\n",
                             " bytes", "bg1   gc", "bg1   wrap", "bg1   use", " send "}) {
    EXPECT_EQ(all.find(absent), std::string::npos) << absent;
  }
  for (const char* present : {"bg1   retain", "main  gc", " function", "main  use", " plain"}) {
    EXPECT_NE(all.find(present), std::string::npos) << present;
  }
}

TEST(GeneratorTest, DrawsJustTheOperationsThatCanBeCarriedOut) {
  using enum Capability;
  for (const CapabilitySet capabilities :
       {CapabilitySet{}, {kProxies}, {kSubclasses, kCallbacks}, {kNativeScriptApi}}) {
    const CaseSpace space = {.areas = {Area::kCore, Area::kObjects}, .capabilities = capabilities};
    std::set<Opcode> drawn;
    for (uint64_t seed = 0; seed < 300; ++seed) {
      for (const Operation& line : GenerateCase(space, seed).operations) drawn.insert(line.opcode);
    }
    for (const OperationSpec& spec : AllOperations()) {
      if (!CanDraw(spec, space)) continue;
      EXPECT_EQ(drawn.contains(spec.opcode), CanCarryOut(spec, capabilities)) << Usage(spec);
    }
  }
}

TEST(GeneratorTest, TheWordsOfAConstructionCombineFreely) {
  std::set<std::array<int32_t, 3>> triples;  // Of a pair of positions, and their two words.
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    for (const Operation& line : GenerateCase({.areas = {Area::kObjects}}, seed).operations) {
      for (int32_t i = 1; line.opcode == Opcode::kConstruct && i <= 5; ++i) {
        for (int32_t j = 1; j < i; ++j)
          triples.insert({10 * i + j, line.arguments[i], line.arguments[j]});
      }
    }
  }
  const auto& arguments = SpecOf(Opcode::kConstruct).arguments;
  size_t pairs = 0;
  for (size_t i = 1; i <= 5; ++i) {
    for (size_t j = 1; j < i; ++j)
      pairs += static_cast<size_t>(arguments[i].ChoiceCount()) * arguments[j].ChoiceCount();
  }
  EXPECT_EQ(triples.size(), pairs);
}

TEST(GeneratorTest, ANeglectedOperationGetsChains) {
  const auto count = [](std::span<const Opcode> neglected) {
    ptrdiff_t lines = 0;
    for (uint64_t seed = 0; seed < 200; ++seed) {
      const Case generated = GenerateCase({.areas = AreaSet::All(), .neglected = neglected}, seed);
      lines += std::ranges::count(generated.operations, Opcode::kGiveBack, &Action::opcode);
    }
    return lines;
  };
  EXPECT_GT(count(std::array{Opcode::kGiveBack}), 20 + 5 * count({}));
}

TEST(GeneratorTest, AValueIsMostlyGivenInTheRuntimeThatMadeIt) {
  int gifts = 0;
  int possible = 0;
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    std::map<NameId, NameId> makers;
    const CaseSpace space = {.areas = {Area::kCore, Area::kBlocks, Area::kRuntimes}};
    for (const Operation& line : GenerateCase(space, seed).operations) {
      if (line.opcode == Opcode::kValue && line.runtime) makers[line.arguments[0]] = *line.runtime;
      if (line.opcode != Opcode::kGive || !makers.contains(line.arguments[0])) continue;
      ++gifts;
      possible += line.runtime == makers[line.arguments[0]] ? 1 : 0;
    }
  }
  EXPECT_GT(possible, gifts * 3 / 4);
}

TEST(GeneratorTest, NoTargetSpendsARunOnAnEmptyCase) {
  for (const TargetSpec& target : kTargets) {
    if (target.racing_objects > 0) continue;  // These are long, and slow to draw.
    for (uint64_t seed = 0; seed < 400; ++seed) {
      EXPECT_FALSE(GenerateCase({.areas = target.areas}, seed).operations.empty())
          << target.name << ", seed " << seed;
    }
  }
}

TEST(GeneratorTest, TheSeedDecidesTheCase) {
  EXPECT_EQ(GenerateCase({}, 1), GenerateCase({}, 1));
  EXPECT_NE(GenerateCase({}, 1), GenerateCase({}, 2));
}

TEST(GeneratorTest, MostDropsHaveSomethingToDrop) {
  int drops = 0;
  int useful = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    std::set<NameId> held;
    for (const Operation& operation : GenerateCase({}, seed).operations) {
      if (operation.spec().arguments[0].effect == Effect::kHolds) {
        held.insert(operation.arguments[0]);
      } else if (operation.opcode == Opcode::kDrop) {
        ++drops;
        useful += static_cast<int>(held.erase(operation.arguments[0]));
      }
    }
  }
  EXPECT_GT(useful, drops * 9 / 10);
}

}  // namespace
}  // namespace bridgefuzz
