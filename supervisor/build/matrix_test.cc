#include "supervisor/build/matrix.h"

#include <gtest/gtest.h>

#include "base/errors.h"

namespace bridgefuzz {
namespace {

Options With(std::vector<Mode> modes, std::string engine) {
  Options options;
  options.modes = std::move(modes);
  options.engine = std::move(engine);
  return options;
}

TEST(Matrix, EachModeRunsOnTheNewestEngineThatHasIt) {
  const std::vector<Configuration> configurations = Select({}, {});
  ASSERT_EQ(configurations.size(), 5U);
  for (const auto& [mode, variant] : configurations) {
    EXPECT_EQ(variant.Preset(), mode == Mode::kResurrecting ? "asan-10" : "asan-14");
  }
}

TEST(Matrix, EverythingIsNinePairsUnderTwoSanitizers) {
  EXPECT_EQ(Select({}, Everything()).size(), 18U);
}

TEST(Matrix, ANamedEngineDropsDefaultModesButRefusesNamedOnes) {
  EXPECT_EQ(Select(With({}, "14"), {}).size(), 4U);
  EXPECT_THROW(Select(With({Mode::kResurrecting, Mode::kRootedAll}, "14"), {}), InputError);
  EXPECT_THROW(Select(With({}, "14"), {.modes = {Mode::kResurrecting}}), InputError);
  EXPECT_THROW(Select(With({}, "12"), {}), InputError);
}

TEST(Matrix, ACasesEngineYieldsToAModeThatItLacks) {
  EXPECT_EQ(Select(With({Mode::kResurrecting}, ""), {.engine = "14"}).at(0).variant.engine, "10");
}

TEST(Matrix, DefaultsGiveWayToWhatAnArchiveHolds) {
  const Manifest archive{{}, {}, {"tsan"}, {"14"}};
  const std::vector<Variant> held = {{"14", "tsan"}};
  for (const Defaults& defaults : {Everything(), Defaults{}, Defaults{.modes = {kDefaultMode}},
                                   Defaults{.sanitizers = {"none"}, .engine = "10"}}) {
    EXPECT_EQ(VariantsOf(Select({}, defaults, &archive)), held);
  }
  EXPECT_EQ(VariantsOf(Select(With({}, "all"), {}, &archive)), held);
}

TEST(Matrix, AnArchiveReplacesNothingThatAFlagOrACaseNames) {
  const Manifest archive{{}, {}, {"tsan"}, {"14"}};
  EXPECT_EQ(Select(With({}, "10"), {}, &archive).at(0).variant.engine, "10");
  EXPECT_EQ(Select({}, {.of_case = true}, &archive).at(0).variant.sanitizer, "asan");
  EXPECT_THROW(Select(With({kDefaultMode}, ""), {}, &archive), InputError);
  EXPECT_THROW(Select({}, {.modes = {kDefaultMode}, .of_case = true}, &archive), InputError);
}

}  // namespace

}  // namespace bridgefuzz
