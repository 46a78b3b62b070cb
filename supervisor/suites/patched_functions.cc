#include "supervisor/suites/patched_functions.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/text.h"
#include "reports/log_text.h"

namespace bridgefuzz {
namespace {

bool OpensScopeOfFunctions(std::string_view code) {
  constexpr std::array kKeywords = {"namespace ", "class ", "struct "};
  return code.ends_with('{') && std::ranges::any_of(kKeywords, [code](const char* word) {
           return code.starts_with(word);
         });
}

// From the first line of its declaration to its closing brace. Empty if the line is in none.
std::string_view FunctionAround(std::string_view source, int line) {
  const std::vector<std::string_view> lines = Lines(source);
  const char* start = nullptr;
  ptrdiff_t depth = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view code = Trim(Before(lines[i], {"//"}));
    const bool is_between = code.empty() || code.starts_with('#') || code.starts_with('}') ||
                            code.ends_with(':') || OpensScopeOfFunctions(code);
    if (depth == 0 && is_between && (start == nullptr || OpensScopeOfFunctions(code))) {
      start = nullptr;
      if (std::cmp_equal(i + 1, line)) return {};
      continue;
    }
    if (start == nullptr) start = lines[i].data();
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    if (depth > 0 || (!code.ends_with('}') && !code.ends_with(';'))) continue;
    if (std::cmp_greater_equal(i + 1, line)) return {start, lines[i].data() + lines[i].size()};
    start = nullptr;
  }
  return {};
}

}  // namespace

bool IsInPatchedFunction(std::string_view original, std::string_view patched, int line) {
  return line > 0 && !Contains(original, FunctionAround(patched, line));
}

}  // namespace bridgefuzz
