#include "supervisor/session/sanitizer_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/text.h"

namespace bridgefuzz {
namespace {

// Whatever their value, they change only what is printed beside a report, or how the process ends
// after one.
constexpr auto kHarmlessOptions = std::to_array<std::string_view>(
    {"abort_on_error", "disable_coredump", "dump_instruction_bytes", "dump_registers",
     "history_size", "print_cmdline", "print_legend", "print_suppressions", "report_objects",
     "second_deadlock_stack", "verbosity"});

// They make a sanitizer stricter, or are on already.
constexpr auto kHarmlessWhenOn = std::to_array<std::string_view>(
    {"alloc_dealloc_mismatch", "check_initialization_order", "detect_leaks",
     "detect_stack_use_after_return", "halt_on_error", "handle_abort", "print_stacktrace",
     "print_summary", "strict_init_order", "strict_string_checks", "symbolize"});

// Splits as the sanitizers do: a value may be in quotes, and then may hold a separator.
std::vector<std::string_view> SplitOptions(std::string_view text) {
  constexpr std::string_view kSeparators = " ,:\n\t\r";
  std::vector<std::string_view> options;
  while (!(text = Trim(text, kSeparators)).empty()) {
    size_t end = std::min(text.find_first_of(kSeparators), text.size());
    const size_t equals = text.find('=');
    if (equals < end - 1 && (text[equals + 1] == '"' || text[equals + 1] == '\'')) {
      end = std::min(text.find(text[equals + 1], equals + 2), text.size() - 1) + 1;
    }
    options.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return options;
}

bool IsHarmless(std::string_view option) {
  const size_t equals = option.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string_view name = option.substr(0, equals);
  std::string_view value = option.substr(equals + 1);
  if (value.size() > 2 && value.find_first_of("\"'") == 0 && value.back() == value.front()) {
    value = value.substr(1, value.size() - 2);
  }
  if (name == "color") return value == "never" || value == "auto";
  const bool is_on = value == "1" || value == "true" || value == "yes";
  if (std::ranges::count(kHarmlessWhenOn, name) > 0) return is_on;
  // A sanitizer that cannot read a value ends each process as it starts.
  const bool is_digit = value.size() == 1 && value[0] >= '0' && value[0] <= '9';
  const bool is_switch = is_on || value == "0" || value == "false" || value == "no";
  return std::ranges::count(kHarmlessOptions, name) > 0 &&
         (name == "verbosity" || name == "history_size" ? is_digit : is_switch);
}

}  // namespace

void CheckSanitizerOptions(std::string_view variable, std::string_view text) {
  std::vector<std::string_view> refused = SplitOptions(text);
  std::erase_if(refused, IsHarmless);
  if (refused.empty()) return;
  throw InputError(Printable(
      fmt::format("{} has {}, which could hide a bug or change its ID; remove {}. docs/triage.md "
                  "lists the options that may be set",
                  variable, fmt::join(refused, " and "), refused.size() == 1 ? "it" : "them")));
}

void CheckSanitizerEnvironment() {
  for (const char* variable : {"ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (const char* text = std::getenv(variable)) CheckSanitizerOptions(variable, text);
  }
}

}  // namespace bridgefuzz
