#include "fuzzers/targets/protocol.h"

#include <cstring>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <utility>

namespace bridgefuzz::protocol {
namespace {

// Each lists a structure's fields once, for both directions.
void Fields(auto& io, Failure& x) { io(x.check, x.title, x.signature, x.expected, x.operation); }
void Fields(auto& io, SkippedLine& x) { io(x.operation, x.reason, x.conflicts); }
void Fields(auto& io, LedgerEntry& x) { io(x.kind, x.object, x.thread, x.js_stack); }
void Fields(auto& io, ObjectStatus& x) { io(x.name, x.alive, x.count, x.wrapper); }
void Fields(auto& io, Prediction& x) {
  io(x.name, x.wrapper, x.count, x.value, x.linked, x.in_weak_map, x.in_weak_set, x.weak_ref_holds,
     x.registrations, x.finalized_at_least, x.finalized_at_most);
}
void Fields(auto& io, Step& x) {
  io(x.operation, x.thread, x.text, x.skipped, x.failed, x.note, x.objects, x.ledger,
     x.predictions);
}
void Fields(auto& io, Stint::Passage& x) { io(x.point, x.could_yield); }
void Fields(auto& io, Stint& x) { io(x.thread, x.passages, x.end); }
void Fields(auto& io, Outcome& x) {
  io(x.failure, x.skipped, x.interleavings, x.forced_collections, x.disturbed, x.reported_mode,
     x.reusable);
}
void Fields(auto& io, Hello& x) { io(x.engine_version, x.sanitizer, x.modes); }
void Fields(auto& io, Turn& x) { io(x.entries, x.microseconds, x.runs, x.check_leaks); }
void Fields(auto& io, CaseBegan& x) { io(x.text, x.mode, x.loading); }
void Fields(auto& io, CaseFailed& x) { io(x.failure, x.reusable); }
void Fields(auto& io, TurnEnded& x) { io(x.transitions, x.peak_memory, x.misreported); }
void Fields(auto& io, Replay& x) {
  io(x.text, x.trace, x.features, x.batched, x.hang_milliseconds);
}
void Fields(auto& io, StepReport& x) { io(x.step, x.ended); }
void Fields(auto& /*io*/, Rerun& /*x*/) {}
void Fields(auto& io, Replayed& x) { io(x.outcome, x.features); }

// Walks a value, and has `Transport` copy each run of bytes out of it or into it.
template <typename Transport>
class Walker {
 public:
  explicit Walker(Transport transport) : transport_(std::move(transport)) {}

  void operator()(auto&... values) { (Walk(values), ...); }

 private:
  template <typename T>
  void Walk(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      transport_(&value, sizeof value);
    } else {
      Fields(*this, value);
    }
  }
  void Walk(CheckName& name) { Walk(static_cast<std::string&>(name)); }
  void Walk(std::string& text) {
    WalkSize(text);
    transport_(text.data(), text.size());
  }
  template <typename T>
  void Walk(std::vector<T>& items) {
    WalkSize(items);
    for (T& item : items) Walk(item);
  }
  template <typename T>
  void Walk(std::optional<T>& value) {
    bool present = value.has_value();
    Walk(present);
    if (present) Walk(value ? *value : value.emplace());
  }
  void Walk(Message& message) {
    size_t index = message.index();
    Walk(index);
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      ((index == kIndex && index != message.index() ? void(message.emplace<kIndex>()) : void()),
       ...);
    }(std::make_index_sequence<std::variant_size_v<Message>>());
    std::visit(*this, message);
  }
  void WalkSize(auto& container) {
    size_t size = container.size();
    Walk(size);
    container.resize(size);
  }

  Transport transport_;
};

}  // namespace

std::string Encode(Message message) {
  std::string bytes(sizeof(size_t), '\0');
  Walker([&bytes](const void* data, size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  })(message);
  const size_t size = bytes.size();
  std::memcpy(bytes.data(), &size, sizeof size);
  return bytes;
}

std::optional<Message> TakeMessage(std::string& received) {
  size_t total = 0;
  if (received.size() < sizeof total) return std::nullopt;
  std::memcpy(&total, received.data(), sizeof total);
  if (received.size() < total) return std::nullopt;

  std::string_view rest = std::string_view(received).substr(0, total).substr(sizeof total);
  Message message;
  Walker([&rest](void* data, size_t size) {
    if (size > rest.size()) throw std::runtime_error("a worker sent a damaged message");
    rest.remove_prefix(rest.copy(static_cast<char*>(data), size));
  })(message);
  received.erase(0, total);
  return message;
}

}  // namespace bridgefuzz::protocol
