#ifndef STRESS_ROUNDS_H_
#define STRESS_ROUNDS_H_

// What the runners of the built-in bridge and of outside ones share: their flags, and how long they
// go on.
//
//   RUNNER --mode=M [--seed=N] [--threads=N] [--objects=N] [--milliseconds=N] [--results=FILE]
//          SCENARIO.js

#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "fuzzers/targets/arguments.h"

namespace bridgefuzz::stress {

// Draining a million releases under TSan is one step.
inline constexpr auto kHangTimeout = std::chrono::seconds(60);

inline std::string Flag(std::span<char*> arguments, std::string_view name,
                        std::string_view otherwise) {
  const auto values = ArgumentValues(arguments, fmt::format("--{}=", name));
  return std::string(values.empty() ? otherwise : values.back());
}

struct Rounds {
  explicit Rounds(std::span<char*> arguments)
      : length(std::stoull(Flag(arguments, "milliseconds", "0"))),
        first_seed(static_cast<uint32_t>(std::stoull(Flag(arguments, "seed", "1")))),
        threads(std::stoul(Flag(arguments, "threads", "4"))),
        objects(std::stoull(Flag(arguments, "objects", "0"))) {}

  // Until the time is up, and `play_round(seed)` has said that it reached its hazard.
  void Play(const auto& play_round) const {
    // A race may take many rounds to come about on a busy machine, or on one core.
    constexpr auto kHazardOvertime = std::chrono::seconds(15);
    const auto deadline = std::chrono::steady_clock::now() + length;
    bool reached = false;
    uint32_t seed = first_seed;
    do {
      reached |= play_round(seed++);
    } while (std::chrono::steady_clock::now() < (reached ? deadline : deadline + kHazardOvertime));
  }

  std::chrono::milliseconds length;
  uint32_t first_seed;
  uint64_t threads;
  uint64_t objects;  // 0 for the scenario's own number.
};

}  // namespace bridgefuzz::stress

#endif  // STRESS_ROUNDS_H_
