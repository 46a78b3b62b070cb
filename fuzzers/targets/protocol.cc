#include "fuzzers/targets/protocol.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <cstring>
#include <sstream>

// Each lists a structure's fields once, for both directions.
#define FIELDS(Type, ...)                     \
  template <typename Archive>                 \
  void serialize(Archive& archive, Type& x) { \
    archive(__VA_ARGS__);                     \
  }

namespace bridgefuzz {

FIELDS(Failure, x.check, x.title, x.signature, x.expected, x.operation, x.former_signature,
       x.object, x.excess)
FIELDS(CodeAddress, x.module, x.offset)
FIELDS(SkippedLine, x.operation, x.reason, x.conflicts, x.ran_too)
FIELDS(LedgerEntry, x.kind, x.object, x.thread, x.js_stack, x.callers)
FIELDS(ObjectStatus, x.name, x.alive, x.count, x.wrapper)
FIELDS(Step, x.operation, x.thread, x.text, x.skipped, x.failed, x.note, x.objects, x.ledger,
       x.progress)
FIELDS(TimeSlice::Passage, x.point, x.could_yield)
FIELDS(TimeSlice, x.thread, x.passages, x.end)
FIELDS(Outcome, x.failure, x.skipped, x.lines, x.runs, x.interleavings, x.forced_collections,
       x.disturbed, x.reported_mode, x.abandoned_at, x.reusable)

namespace protocol {

FIELDS(Hello, x.engine_version, x.sanitizer, x.modes)
FIELDS(Breeding, x.parent, x.partner)
FIELDS(Mutate, x.target, x.mode, x.cases, x.neglected)
FIELDS(Refusal, x.reason, x.is_ours)
FIELDS(Execute, x.text)
FIELDS(CaseBegan, x.text)
FIELDS(CaseFailed, x.failure, x.reusable)
FIELDS(CounterOrigin, x.counter, x.origin.subject, x.origin.last_line)
FIELDS(CaseEnded, x.transitions, x.edges, x.rare_edges, x.layout, x.runs, x.skipped, x.lines,
       x.peak_memory, x.reported_mode, x.is_last)
FIELDS(Replay, x.text, x.trace, x.batched, x.hang_milliseconds)
FIELDS(StepReport, x.step, x.ended)
FIELDS(Replayed, x.outcome)
void serialize(auto& /*archive*/, CheckLeaks& /*x*/) {}
void serialize(auto& /*archive*/, Rerun& /*x*/) {}

// A message is its length in bytes, and then its archive.
std::string Encode(const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(message);
  const size_t size = stream.view().size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(stream.view());
}

std::optional<Message> TakeMessage(std::string& received) {
  size_t size = 0;
  if (received.size() < sizeof size) return std::nullopt;
  std::memcpy(&size, received.data(), sizeof size);
  if (received.size() - sizeof size < size) return std::nullopt;

  std::istringstream stream(received.substr(sizeof size, size));
  received.erase(0, sizeof size + size);
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

}  // namespace protocol
}  // namespace bridgefuzz
