#include "stress/verdict.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "fuzzers/targets/arguments.h"

namespace bridgefuzz::stress {
namespace {

std::FILE* results = stdout;
void (*say_last_words)() = [] {};

}  // namespace

void SendResultsTo(const std::string& path) {
  results = std::fopen(path.c_str(), "w");
  if (results == nullptr) ExitWithUsageError("cannot write " + path);
}

void OnFailure(void (*last_words)()) { say_last_words = last_words; }

void SendResult(const std::vector<std::string>& fields) {
  std::string line = fmt::to_string(fmt::join(fields, "\t"));
  std::ranges::replace(line, '\n', ' ');
  fmt::print(results, "{}\n", line);
  std::fflush(results);
}

void Fail(const CheckName& check, std::string_view rule, std::string_view detail) {
  static std::mutex first_only;
  first_only.lock();
  const std::string title = fmt::format("{}{}{}", rule, detail.empty() ? "" : ": ", detail);
  SendResult({"failed", check, std::string(rule), title});
  fmt::print(stderr, "{}: {}\n", check, title);
  say_last_words();
  std::_Exit(EXIT_FAILURE);
}

}  // namespace bridgefuzz::stress
