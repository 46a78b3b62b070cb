#include "supervisor/suites/patched_functions.h"

#include <gtest/gtest.h>

#include <vector>

#include "base/text.h"

namespace bridgefuzz {
namespace {

constexpr char kUnpatched[] = R"(#include "a.h"
namespace bridge {

class Table {
 public:
  int Find() const { return 1; }
  // A comment with a brace {
  void Clear() {
    size = 0;
  }
};

Table::Table(int size,
             int room)
    : size_(size) {
  Visit([] {
    Grow();
  });
}
void Next() {}

}  // namespace bridge
)";

std::vector<int> PatchedLines(std::string_view before, std::string_view after) {
  const std::string patched = ReplaceAll(kUnpatched, before, after);
  std::vector<int> lines;
  for (int line = 1; line < 30; ++line) {
    if (IsInPatchedFunction(kUnpatched, patched, line)) lines.push_back(line);
  }
  return lines;
}

TEST(PatchedFunctions, AreThoseWhoseTextHasChanged) {
  EXPECT_EQ(PatchedLines("return 1", "return 2"), (std::vector{6}));
  EXPECT_EQ(PatchedLines("    size = 0;\n", ""), (std::vector{8, 9}));
  EXPECT_EQ(PatchedLines("Grow();", ";"), (std::vector{13, 14, 15, 16, 17, 18, 19}));
  EXPECT_EQ(PatchedLines("void Next", "void New() {}\nvoid Next"), (std::vector{20}));
  EXPECT_EQ(PatchedLines("#include", "#include \"b.h\"\n#include"), (std::vector<int>{}));
}

}  // namespace
}  // namespace bridgefuzz
