#include "stress/ledger.h"

#include <array>
#include <atomic>
#include <cstdio>

namespace bridgefuzz::stress {
namespace {

constexpr size_t kTailLength = 48;
constexpr auto kRelaxed = std::memory_order_relaxed;

struct alignas(uint64_t) Entry {
  int32_t serial;
  uint16_t thread;  // 0 for the main one.
  LedgerEntry::Kind kind;
};

std::array<std::atomic<int64_t>, LedgerEntry::kKindNames.size()> counts;
std::array<std::atomic<Entry>, kTailLength> tail;
std::atomic<uint64_t> recorded;
std::atomic<uint16_t> threads_seen;

}  // namespace

void Record(LedgerEntry::Kind kind, int serial, bool on_main) {
  thread_local const uint16_t thread = on_main ? 0 : threads_seen.fetch_add(1, kRelaxed) + 1;
  counts[static_cast<size_t>(kind)].fetch_add(1, kRelaxed);
  tail[recorded.fetch_add(1, kRelaxed) % kTailLength].store({serial, thread, kind}, kRelaxed);
}

int64_t CountOf(LedgerEntry::Kind kind) { return counts[static_cast<size_t>(kind)].load(kRelaxed); }

void PrintLedgerTail() {
  const uint64_t end = recorded.load(kRelaxed);
  std::fputs("The ledger's last entries:\n", stderr);
  for (uint64_t i = end > kTailLength ? end - kTailLength : 0; i < end; ++i) {
    const Entry entry = tail[i % kTailLength].load(kRelaxed);
    const std::string_view kind = LedgerEntry::kKindNames[static_cast<size_t>(entry.kind)];
    std::fprintf(stderr, "  object %d %.*s on thread %d%s\n", entry.serial,
                 static_cast<int>(kind.size()), kind.data(), entry.thread,
                 entry.thread == 0 ? " (main)" : "");
  }
}

}  // namespace bridgefuzz::stress
