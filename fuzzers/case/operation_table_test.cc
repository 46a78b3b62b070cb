#include "fuzzers/case/operation_table.h"

#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>

namespace bridgefuzz {
namespace {

TEST(OperationTableTest, RowsKeepTheRulesThatOtherCodeReliesOn) {
  std::set<std::string> usages;
  for (const OperationSpec& spec : AllOperations()) {
    SCOPED_TRACE(Usage(spec));
    EXPECT_TRUE(usages.insert(Usage(spec)).second);
    EXPECT_EQ(spec.weight == 0, spec.traits.Has(Trait::kAssertion));
    EXPECT_NE(spec.threads.First(), Thread::kWorker);
    for (const ArgumentSpec& argument : spec.Arguments()) {
      const bool nests = argument.kind == ArgumentKind::kNested;
      EXPECT_FALSE(nests && spec.traits.Has(Trait::kNestable));
      EXPECT_TRUE(&argument == &spec.Arguments().back() ||
                  (!nests && argument.kind != ArgumentKind::kOptional &&
                   argument.kind != ArgumentKind::kRunning));
    }
  }
}

TEST(OperationTableTest, HelpAndReferenceCoverEveryRow) {
  const std::string help = OperationHelp();
  const std::string reference = OperationReference();
  for (const OperationSpec& spec : AllOperations()) {
    EXPECT_NE(help.find(Usage(spec)), std::string::npos);
    EXPECT_NE(reference.find(spec.help), std::string::npos);
  }
  EXPECT_NE(reference.find("| `gc [minor\\|pressure]` |"), std::string::npos);
}

TEST(OperationTableTest, ReferencePageIsCurrent) {
  std::stringstream page;
  page << std::ifstream("docs/cases.md").rdbuf();
  EXPECT_NE(page.str().find(OperationReference()), std::string::npos)
      << "docs/cases.md should have these tables:\n"
      << OperationReference();
}

}  // namespace
}  // namespace bridgefuzz
