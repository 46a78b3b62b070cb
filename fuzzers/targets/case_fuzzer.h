#ifndef FUZZERS_TARGETS_CASE_FUZZER_H_
#define FUZZERS_TARGETS_CASE_FUZZER_H_

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/generator.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/targets/supervisor_link.h"

namespace bridgefuzz {

// What libFuzzer's callbacks do. Each input that it makes names one mode, so one process and one
// corpus serve several modes.
//
// Under a supervisor, the mutator is also where the process sleeps between turns, and how corpus
// entries reach libFuzzer: it passes them off as mutations. So a corpus of any size can be loaded
// a part at a time, with fuzzing in between.
class CaseFuzzer {
 public:
  // `link` is null when the binary runs alone. A `blind` one keeps no input, and only generates.
  CaseFuzzer(const TargetSpec& target, std::vector<Mode> modes, SupervisorLink* link, bool blind);

  // A mutation of `input`, or its crossing with `other`.
  std::string NextInput(std::string_view input, std::optional<std::string_view> other,
                        size_t max_bytes, uint64_t seed);

  // Whether the input may join the corpus.
  bool Test(std::string_view input);

  void EndRuntimes() { executor_.EndRuntimes(); }

 private:
  using Clock = std::chrono::steady_clock;

  bool TurnIsOver() const;
  void AwaitTurn();
  Mode LeastRunMode() const;
  bool Run(const Case& input, Mode mode);

  const std::vector<Mode> modes_;
  SupervisorLink* const link_;
  const bool blind_;
  CaseSpace space_;
  Executor executor_;
  std::array<uint64_t, kAllModes.size()> runs_by_mode_ = {};
  std::vector<uint8_t> transitions_seen_;

  std::optional<protocol::Turn> turn_;         // `runs` counts down.
  std::optional<Clock::time_point> deadline_;  // Set by the turn's first mutation.
  std::deque<std::string> entries_;
  bool loading_ = false;
  bool failed_this_turn_ = false;
  std::vector<Mode> misreported_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_TARGETS_CASE_FUZZER_H_
