#ifndef RUNTIME_OBJC_STRIPES_H_
#define RUNTIME_OBJC_STRIPES_H_

#include <objc/objc.h>
#include <tsl/robin_map.h>

#include <array>
#include <cstdint>

namespace bridge::objc {

// Allocators align addresses and space them evenly, which a power-of-two table cannot take as is.
struct AddressHash {
  size_t operator()(const void* address) const {
    const uint64_t mixed = reinterpret_cast<uintptr_t>(address) * 0x9e3779b97f4a7c15U;
    return mixed ^ (mixed >> 32U);
  }
};

template <typename Value>
using ObjectMap = tsl::robin_map<id, Value, AddressHash>;

// The one of a process-wide set of `Stripe`s that an address belongs to. They are never destroyed,
// as other threads may release objects while the process exits.
template <typename Stripe>
Stripe& StripeOf(id object) {
  constexpr unsigned kBits = 6;
  static auto* const stripes = new std::array<Stripe, size_t{1} << kBits>();
  return (*stripes)[AddressHash()(object) >> (64 - kBits)];
}

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_STRIPES_H_
