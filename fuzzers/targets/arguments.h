#ifndef FUZZERS_TARGETS_ARGUMENTS_H_
#define FUZZERS_TARGETS_ARGUMENTS_H_

// libFuzzer owns a fuzz target's command line, and leaves alone what starts with two dashes.

#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bridgefuzz {

// What follows `prefix` in each argument that starts with it.
inline std::vector<std::string_view> ArgumentValues(std::span<char*> arguments,
                                                    std::string_view prefix) {
  std::vector<std::string_view> values;
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) values.push_back(argument.substr(prefix.size()));
  }
  return values;
}

[[noreturn]] inline void ExitWithUsageError(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::_Exit(2);
}

}  // namespace bridgefuzz

#endif  // FUZZERS_TARGETS_ARGUMENTS_H_
