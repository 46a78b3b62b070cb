#include "reports/method_names.h"

#include <gtest/gtest.h>

#include <array>

#include "reports/stack_trace.h"

namespace bridgefuzz {
namespace {

TEST(MethodNames, DebugInformationTellsAnUnderscoreFromAColon) {
  using std::string_view_literals::operator""sv;
  const MethodNames names("x\0-[A_B(C) d_e:f:]\0+[A_B g_]\0-[not a name\0"sv);
  EXPECT_EQ(names.Apply("in _i_A_B_C_d_e_f_, then _c_A_B__g_."),
            "in -[A_B(C) d_e:f:], then +[A_B g_].");
}

TEST(MethodNames, AnyOtherSymbolIsGuessed) {
  EXPECT_EQ(MethodNames().Apply("_i_NSArray__insert_at_ _i_A___private _i_A__.cxx_destruct"),
            "-[NSArray insert:at:] -[A _private] -[A .cxx_destruct]");
}

TEST(MethodNames, ABlockIsNamedAfterWhatHoldsIt) {
  const MethodNames names;
  EXPECT_EQ(names.Apply("__9_i_A__run_block_invoke.2 x"), "a block in -[A run] x");
  EXPECT_EQ(names.Apply("__11-[A run:on:]_block_invoke_2 x"), "a block in -[A run:on:] x");
  EXPECT_EQ(names.Apply("__Start_block_invoke"), "a block in Start");
}

TEST(MethodNames, OtherTextStays) {
  for (const char* text :
       {"", "_", "_i_", "_c_x", "my_i_A__b", "/tmp/_i_A__b/c.m", "__-[", "-[A b]"}) {
    EXPECT_EQ(MethodNames().Apply(text), text);
  }
}

TEST(MethodNames, APlaceInTheProjectLosesItsFolderAndColumn) {
  const std::array<std::filesystem::path, 1> sources = {"/my app/A.m"};
  EXPECT_EQ(WithShortPlaces("in F /my app/A.m:4:2; see /other/A.m:1", {sources}),
            "in F (A.m:4); see /other/A.m:1");
}

}  // namespace
}  // namespace bridgefuzz
