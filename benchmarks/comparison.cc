#include "benchmarks/comparison.h"

#include <cstdio>
#include <cstdlib>
#include <reproc++/run.hpp>
#include <span>

#include "fuzzers/targets/arguments.h"

namespace bridgefuzz {
namespace {

constexpr double kSecondsPerTrial = 0.05;

void Register(const char* name, const Side& side) {
  auto* registered = benchmark::RegisterBenchmark(name, side.measure)->MinTime(kSecondsPerTrial);
  side.reports_own_time ? registered->UseManualTime() : registered->UseRealTime();
}

}  // namespace

Request ReadRequest(int count, char** values) {
  benchmark::Initialize(&count, values);
  const std::span arguments = std::span(values, count).subspan(1);
  const auto value_of = [&](const std::string& flag) {
    const auto given = ArgumentValues(arguments, flag + "=");
    if (given.empty())
      ExitWithUsageError(flag + " is missing; `bridgefuzz bench` runs this program");
    return std::string(given.back());
  };
  Request request = {value_of("--row"),
                     ParseMode(value_of("--mode")).value(),
                     std::stoi(value_of("--trials")),
                     value_of("--root"),
                     {}};
  for (const std::string_view argument : arguments) {
    if (!argument.starts_with("--")) request.operands.emplace_back(argument);
  }
  return request;
}

void Compare(const Request& request, const Side& ours, const Side& reference) {
  for (int trial = 0; trial < request.trials; ++trial) {
    Register("ours", ours);
    Register("reference", reference);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
}

std::string OutputOf(const std::vector<std::string>& command) {
  std::string output;
  reproc::options options;
  options.redirect.err.type = reproc::redirect::pipe;
  const auto [status, error] =
      reproc::run(command, options, reproc::sink::string(output), reproc::sink::string(output));
  if (error || status != 0) GiveUp(command[0] + " failed: " + (error ? error.message() : output));
  return output;
}

void GiveUp(const std::string& reason) {
  std::fprintf(stderr, "%s\n", reason.c_str());
  std::_Exit(EXIT_FAILURE);
}

}  // namespace bridgefuzz
