#ifndef RUNTIME_OBJC_DENSE_TABLES_H_
#define RUNTIME_OBJC_DENSE_TABLES_H_

// Tables by address for very many objects. Objects that are made together lie together, and mostly
// die together. So these have one entry for each kilobyte of memory, with a bit for each object in
// it. That makes them small enough for the processor's caches, and neighbours share the misses.

#include <objc/objc.h>
#include <tsl/robin_map.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bridge::objc {

// Where such a table has an address.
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
    if ((found.value() &= ~place.bit) == 0) groups_.erase_fast(found);
  }

 private:
  tsl::robin_map<uint64_t, uint64_t, DensePlace::Hash> groups_;
};

// From objects to records, which it does not own.
template <typename Record>
class DenseMap {
 public:
  Record* Find(id object) const {
    const DensePlace place(object);
    const auto found = groups_.find(place.group);
    if (found == groups_.end() || (found->second.members & place.bit) == 0) return nullptr;
    return found->second.records[place.RankIn(found->second.members)];
  }

  // The map does not have it.
  void Add(id object, Record* record) {
    const DensePlace place(object);
    Group& group = groups_[place.group];
    std::vector<Record*>& records = group.records;
    // Most groups have one record or many, so the steps between would be wasted allocations.
    if (records.size() == 1) records.reserve(16);
    records.insert(records.begin() + place.RankIn(group.members), record);
    group.members |= place.bit;
    ++size_;
  }

  // The map has it.
  void Remove(id object) {
    const DensePlace place(object);
    const auto found = groups_.find(place.group);
    Group& group = found.value();
    group.records.erase(group.records.begin() + place.RankIn(group.members));
    if ((group.members &= ~place.bit) == 0) groups_.erase_fast(found);
    --size_;
  }

  // `visit` may not add or remove any.
  void ForEach(const auto& visit) const {
    for (const auto& [key, group] : groups_) {
      for (Record* record : group.records) visit(record);
    }
  }

  size_t size() const { return size_; }

 private:
  struct Group {
    uint64_t members = 0;
    std::vector<Record*> records;  // One for each bit of `members`, the lowest first.
  };

  tsl::robin_map<uint64_t, Group, DensePlace::Hash> groups_;
  size_t size_ = 0;
};

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_DENSE_TABLES_H_
