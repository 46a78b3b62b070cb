#ifndef RUNTIME_OBJC_STRIPES_H_
#define RUNTIME_OBJC_STRIPES_H_

#include <objc/objc.h>
#include <tsl/robin_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <new>

namespace bridge::objc {

// Objects that are made together lie together, and mostly die together. So the addresses of one
// kilobyte keep their order, which spares a large table most of its cache misses, and only the
// kilobytes are scattered.
struct AddressHash {
  size_t operator()(const void* address) const {
    const auto bits = reinterpret_cast<uintptr_t>(address);
    const uint64_t mixed = (bits >> 10U) * 0x9e3779b97f4a7c15U;
    return (mixed ^ (mixed >> 32U)) + ((bits >> 4U) & 63U);
  }
};

// Erase by key or with erase_fast(): erase(iterator) searches a sparse table for the next entry.
template <typename Value>
using ObjectMap = tsl::robin_map<id, Value, AddressHash>;

// The one of a process-wide set of `Stripe`s that an address belongs to. They are never destroyed,
// as other threads may release objects while the process exits.
template <typename Stripe>
Stripe& StripeOf(id object) {
#if __has_feature(thread_sanitizer)
  // A stripe's lock orders all that is done to its objects, which would hide races between them. So
  // under TSan no two objects within 256 KiB share one. Each is made at its first use: making all
  // at once would push the thread's earlier accesses out of TSan's history.
  struct Slot {
    std::once_flag made;
    alignas(Stripe) std::array<std::byte, sizeof(Stripe)> storage;
  };
  static constinit std::array<Slot, 16381> slots = {};
  Slot& slot = slots[(reinterpret_cast<uintptr_t>(object) >> 4U) % slots.size()];
  std::call_once(slot.made, [&slot] { new (slot.storage.data()) Stripe(); });
  return *std::launder(reinterpret_cast<Stripe*>(slot.storage.data()));
#else
  constexpr unsigned kBits = 6;
  static auto* const stripes = new std::array<Stripe, size_t{1} << kBits>();
  return (*stripes)[AddressHash()(object) >> (64 - kBits)];
#endif
}

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_STRIPES_H_
