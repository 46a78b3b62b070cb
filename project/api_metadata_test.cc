#include "project/api_metadata.h"

#include <gtest/gtest.h>

#include <map>

namespace bridgefuzz {
namespace {

// Base has -take, Middle inherits it, and Leaf declares it again.
api::Api ThreeGenerations() {
  const api::Method take = {.selector = "take", .result = {.encoding = "@"}};
  return {.classes = {{.name = "Base", .methods = {take}},
                      {.name = "Middle", .ancestors = {"Base"}},
                      {.name = "Leaf", .ancestors = {"Middle", "Base"}, .methods = {take}}}};
}

std::map<std::string, bridge::MethodDeclaration> RowsUnder(const bridge::MethodDeclaration& own) {
  const api::Api api = ThreeGenerations();
  std::map<std::string, bridge::MethodDeclaration> rows;
  for (const auto& row : OverrideMethods(MetadataOf(api).methods, {own}, api))
    EXPECT_TRUE(rows.emplace(row.class_name, row).second) << row.class_name;
  return rows;
}

TEST(ApiMetadata, AnOverrideReachesSubclassesAndKeepsWhatItLeavesUnsaid) {
  const auto rows = RowsUnder(
      {.class_name = "Middle", .selector = "-take", .result = bridge::Ownership::kRetained});
  EXPECT_EQ(rows.at("Base").result, bridge::Ownership::kByConvention);
  for (const char* name : {"Middle", "Leaf"}) {
    EXPECT_EQ(rows.at(name).result, bridge::Ownership::kRetained);
    EXPECT_EQ(rows.at(name).types, "@@:");
  }
}

TEST(ApiMetadata, AnOverrideReplacesTheRowOfItsOwnClass) {
  const auto rows = RowsUnder({"Base", "-take", "^v@:"});
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows.at("Base").types, "^v@:");
  EXPECT_EQ(rows.at("Leaf").types, "^v@:");
}

}  // namespace
}  // namespace bridgefuzz
