#ifndef FUZZERS_CASE_TEST_SUPPORT_H_
#define FUZZERS_CASE_TEST_SUPPORT_H_

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "fuzzers/case/generator.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/case/printer.h"

namespace bridgefuzz {

inline constexpr CaseSpace kEveryArea = {.areas = AreaSet::All()};

// `body` is a case without its first line.
inline Case Parsed(std::string_view body) {
  const ParseResult result = ParseCase("bridgefuzz 1\n" + std::string(body), Strictness::kStrict);
  EXPECT_TRUE(result.parsed) << result.error.ToString();
  return result.parsed.value_or(Case());
}

inline testing::AssertionResult RoundTrips(const Case& original) {
  const std::string text = PrintCase(original);
  const ParseResult result = ParseCase(text, Strictness::kStrict);
  if (result.parsed == original) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << (result.parsed ? "it parses differently" : result.error.ToString()) << "\n"
         << text;
}

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_TEST_SUPPORT_H_
