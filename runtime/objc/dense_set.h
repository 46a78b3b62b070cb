#ifndef RUNTIME_OBJC_DENSE_SET_H_
#define RUNTIME_OBJC_DENSE_SET_H_

// A dense table is one by address for very many objects. Objects that are made together lie
// together, and mostly die together. So it has one group for each kilobyte of memory, with a bit
// for each object in it. That makes it small enough for the processor's caches, and neighbours
// share the misses.

#include <objc/objc.h>
#include <tsl/robin_map.h>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace bridge::objc {

// Where a dense table has an address.
struct DensePlace {
  // Tagged pointers and static objects may differ in the lowest four bits, so the group has them.
  explicit DensePlace(id object)
      : group((Bits(object) >> 10U << 4U) | (Bits(object) & 15U)),
        bit(uint64_t{1} << ((Bits(object) >> 4U) & 63U)) {}

  static uint64_t Bits(id object) { return reinterpret_cast<uintptr_t>(object); }
  int RankIn(uint64_t members) const { return std::popcount(members & (bit - 1)); }

  struct Hash {
    size_t operator()(uint64_t group) const {
      const uint64_t mixed = group * 0x9e3779b97f4a7c15U;
      return mixed ^ (mixed >> 32U);
    }
  };

  uint64_t group;
  uint64_t bit;
};

class DenseSet {
 public:
  bool Contains(id object) const {
    const DensePlace place(object);
    const auto found = groups_.find(place.group);
    return found != groups_.end() && (found->second & place.bit) != 0;
  }

  // Says whether it is new.
  bool Add(id object) {
    const DensePlace place(object);
    uint64_t& members = groups_[place.group];
    const bool is_new = (members & place.bit) == 0;
    members |= place.bit;
    return is_new;
  }

  // The set has it.
  void Remove(id object) {
    const DensePlace place(object);
    const auto found = groups_.find(place.group);
    found.value() &= ~place.bit;
    if (found->second == 0) groups_.erase_fast(found);
  }

 private:
  tsl::robin_map<uint64_t, uint64_t, DensePlace::Hash> groups_;
};

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_DENSE_SET_H_
