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

#include "fuzzers/case/case.h"
#include "fuzzers/case/case_pack.h"
#include "fuzzers/case/mode.h"
#include "fuzzers/case/outcome.h"

namespace bridgefuzz::protocol {

// A worker's first message.
struct Hello {
  std::string engine_version;
  std::string sanitizer;
  std::vector<Mode> modes;
};

// An outside bridge is not as it was described, or cannot be started. The worker then exits.
struct Refusal {
  std::string reason;
  bool is_ours = false;  // The harness is at fault, or its disk.
};

// ---- To fuzz_cases, which answers one request at a time ----

// With no parent the case is generated afresh.
struct Breeding {
  std::string parent = {};
  std::string partner = {};  // For a crossover.
};

// The worker makes the cases, and runs them as one pack.
struct Mutate {
  std::string target;
  Mode mode = kDefaultMode;
  std::vector<Breeding> cases = {{}};
  std::vector<Opcode> neglected = {};  // For CaseSpace.
};

struct Execute {
  std::string text;  // Its `mode` line names one mode.
};

// The worker sends it back, or exits if LSan finds a leak.
struct CheckLeaks {};

// ---- From fuzz_cases ----

struct CaseBegan {
  std::string text;
};

// Also from replay_cases, for a hang. Unless it is `reusable`, the worker then exits.
struct CaseFailed {
  Failure failure;
  bool reusable = false;
};

struct CounterOrigin {
  uint32_t counter = 0;
  Origin origin = {};
};

// Follows a case that passed, or a reusable failure.
struct CaseEnded {
  std::vector<CounterOrigin> transitions = {};
  std::vector<uint32_t> edges = {};
  std::vector<CounterOrigin> rare_edges = {};  // Those that the process has seldom reached.
  PackLayout layout = {};                      // Empty unless the case is a pack.
  std::vector<uint32_t> runs = {};             // Of each opcode.
  std::vector<uint32_t> skipped = {};          // Indexes of operations.
  uint64_t lines = 0;                          // That ran.
  uint64_t peak_memory = 0;                    // Of the process, in bytes.
  std::string reported_mode = {};
  bool is_last = false;  // The case passed, but the process must run no other.
};

// ---- To replay_cases, which tears down and checks for leaks when its input ends ----

struct Replay {
  std::string text;  // Runs in the first mode that it names.
  bool trace = false;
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

struct Replayed {
  Outcome outcome;  // Without the timeline.
};

using Message = std::variant<Hello, Mutate, Execute, CheckLeaks, CaseBegan, CaseFailed, CaseEnded,
                             Replay, StepReport, Rerun, Replayed, Refusal>;

std::string Encode(const Message& message);

// Removes the first message from `received`, if all of it is there.
std::optional<Message> TakeMessage(std::string& received);

}  // namespace bridgefuzz::protocol

#endif  // FUZZERS_TARGETS_PROTOCOL_H_
