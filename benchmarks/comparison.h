// What the benchmark programs share. Each process measures one row in one mode:
//
//   PROGRAM --row=NAME --mode=MODE --trials=N --root=CHECKOUT [--benchmark_...] [OPERAND...]

#ifndef BENCHMARKS_COMPARISON_H_
#define BENCHMARKS_COMPARISON_H_

#include <benchmark/benchmark.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "fuzzers/case/mode.h"

namespace bridgefuzz {

struct Request {
  std::string row;
  Mode mode = kDefaultMode;
  int trials = 1;
  std::filesystem::path root;
  std::vector<std::string> operands;
};

Request ReadRequest(int count, char** values);

// One side of a row. It must say how many items it has processed.
struct Side {
  std::function<void(benchmark::State&)> measure;
  bool reports_own_time = false;
};

// Runs "ours" and "reference" in turn, so that a noisy machine slows both alike.
void Compare(const Request& request, const Side& ours, const Side& reference);

// What a program prints. Ends the process if it fails.
std::string OutputOf(const std::vector<std::string>& command);

[[noreturn]] void GiveUp(const std::string& reason);

}  // namespace bridgefuzz

#endif  // BENCHMARKS_COMPARISON_H_
