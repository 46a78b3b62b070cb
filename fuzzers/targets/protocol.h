#ifndef FUZZERS_TARGETS_PROTOCOL_H_
#define FUZZERS_TARGETS_PROTOCOL_H_

// What a supervisor and a worker tell each other over the worker's standard input and output. Both
// come from one build on one machine, so the encoding is private and may change.
//
// A worker announces each case and step *before* it runs it. So when a sanitizer ends the process,
// the supervisor already knows what it was doing, and every case that came before.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fuzzers/case/mode.h"
#include "fuzzers/case/outcome.h"

namespace bridgefuzz::protocol {

// A worker's first message.
struct Hello {
  std::string engine_version;
  std::string sanitizer;
  std::vector<Mode> modes;
};

// ---- To fuzz_cases, which sleeps between turns ----

// Load `entries`, then mutate until either limit is reached. A failure ends the turn early.
struct Turn {
  std::vector<std::string> entries = {};
  uint64_t microseconds = 0;
  uint64_t runs = 0;
  bool check_leaks = false;  // Afterwards. If LSan finds any, the worker exits.
};

// ---- From fuzz_cases ----

struct CaseBegan {
  std::string text;  // Its `mode` line names just `mode`.
  Mode mode = kDefaultMode;
  bool loading = false;  // It is the next of the entries.
};

// Also from replay_cases, for a hang. Unless it is `reusable`, the worker then exits.
struct CaseFailed {
  Failure failure;
  bool reusable = false;
};

struct TurnEnded {
  uint64_t transitions = 0;            // Of the model, that this worker has ever seen.
  uint64_t peak_memory = 0;            // In bytes.
  std::vector<Mode> misreported = {};  // The runtime said that it was in another mode.
};

// ---- To replay_cases, which tears down and checks for leaks when its input ends ----

struct Replay {
  std::string text;  // Runs in the first mode that it names.
  bool trace = false;
  bool features = false;
  bool batched = false;
  uint32_t hang_milliseconds = 0;  // 0 for the default. Only the first request can set it.
};

// ---- From replay_cases ----

// A step that has not `ended` is replaced by the next message.
struct StepReport {
  Step step;
  bool ended = false;
};

struct Rerun {};

// A feature is the index of a counter times kMagnitudes, plus the bit width of its count. The
// model's counters come first.
inline constexpr uint32_t kMagnitudes = 9;
inline constexpr uint32_t kFirstEdgeFeature = (1U << 16U) * kMagnitudes;

struct Replayed {
  Outcome outcome;                      // Without the timeline.
  std::vector<uint32_t> features = {};  // Edges and model transitions, each with a rough count.
};

using Message = std::variant<Hello, Turn, CaseBegan, CaseFailed, TurnEnded, Replay, StepReport,
                             Rerun, Replayed>;

std::string Encode(Message message);

// Removes the first message from `received`, if all of it is there.
std::optional<Message> TakeMessage(std::string& received);

}  // namespace bridgefuzz::protocol

#endif  // FUZZERS_TARGETS_PROTOCOL_H_
