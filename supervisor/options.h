#ifndef SUPERVISOR_OPTIONS_H_
#define SUPERVISOR_OPTIONS_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fuzzers/case/mode.h"
#include "reports/report.h"

namespace bridgefuzz {

// The value of every flag of every command. command_line.cc declares the flags.
struct Options {
  std::vector<std::string> operands;

  std::filesystem::path config;
  std::string bridge;
  bool new_bridge = false;
  std::vector<std::string> from;
  bool ci = false;
  std::string source;
  std::vector<Mode> modes;
  std::vector<std::string> sanitizers;
  std::string engine;
  std::vector<std::string> targets;
  std::vector<std::string> faults;
  bool no_build = false;
  unsigned jobs = 1;

  std::optional<double> seconds;
  std::optional<uint64_t> runs;
  std::optional<uint64_t> seed;
  std::optional<Shard> shard;
  std::filesystem::path corpus;
  bool carried = false;
  bool no_seeds = false;
  bool keep_going = false;
  int depth = 4;
  unsigned threads = 4;
  std::optional<uint64_t> objects;

  std::filesystem::path out;
  std::filesystem::path summary;
  std::filesystem::path known;
  std::filesystem::path baseline;
  std::filesystem::path carry;

  std::optional<unsigned> trials;
  bool blind = false;
  bool edges = false;

  unsigned repeat = 1;
  bool trace = false;
  bool debugger = false;
  std::filesystem::path after;
  std::filesystem::path output;
  std::string name;

  std::vector<std::string> only;
  std::vector<std::string> minimums;
  bool self_test = false;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_OPTIONS_H_
