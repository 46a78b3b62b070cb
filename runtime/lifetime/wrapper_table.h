#ifndef RUNTIME_LIFETIME_WRAPPER_TABLE_H_
#define RUNTIME_LIFETIME_WRAPPER_TABLE_H_

#include <algorithm>
#include <cassert>
#include <memory>
#include <vector>

#include "runtime/lifetime/record_pool.h"
#include "runtime/lifetime/wrapper.h"
#include "runtime/objc/dense_set.h"
#include "runtime/schedule/points.h"

namespace bridge {

// One runtime's Wrapper records by object, usable or not. Teardown must remove every one.
class WrapperTable {
 public:
  Wrapper* Find(id object) const {
    const objc::DensePlace place(object);
    const auto found = groups_.find(place.group);
    if (found == groups_.end() || (found->second.members & place.bit) == 0) return nullptr;
    return found->second.records[place.RankIn(found->second.members)];
  }

  Wrapper& Add(id object) {
    assert(Find(object) == nullptr);
    auto* record = new (pool_.Allocate()) Wrapper{.object = object, .serial = added_++};
    const objc::DensePlace place(object);
    auto& [members, records] = groups_[place.group];
    // Most groups have one record or many, so the steps between would be wasted allocations.
    if (records.size() == 1) records.reserve(16);
    records.insert(records.begin() + place.RankIn(members), record);
    members |= place.bit;
    ++size_;
    return *record;
  }

  // The table has lost the record before its retain is released.
  void Remove(Wrapper& record) {
    const objc::DensePlace place(record.object);
    const auto found = groups_.find(place.group);
    auto& [members, records] = found.value();
    records.erase(records.begin() + place.RankIn(members));
    members &= ~place.bit;
    if (members == 0) groups_.erase_fast(found);
    --size_;
    std::destroy_at(&record);
    pool_.Free(&record);
  }

  std::vector<Wrapper*> OldestFirst() const {
    std::vector<Wrapper*> records;
    records.reserve(size());
    for (const auto& [key, group] : groups_)
      records.insert(records.end(), group.records.begin(), group.records.end());
    std::ranges::sort(records, {}, &Wrapper::serial);
    return records;
  }
  // `visit` may not add or remove any. The table's own order is quicker, but it follows addresses,
  // on which no schedule may depend.
  void ForEach(const auto& visit) const {
    if (CurrentScheduler() != nullptr) {
      std::ranges::for_each(OldestFirst(), visit);
    } else {
      for (const auto& [key, group] : groups_) std::ranges::for_each(group.records, visit);
    }
  }
  size_t size() const { return size_; }

 private:
  struct Group {
    uint64_t members = 0;
    std::vector<Wrapper*> records;  // One for each bit of `members`, the lowest first.
  };

  RecordPool<Wrapper> pool_;
  tsl::robin_map<uint64_t, Group, objc::DensePlace::Hash> groups_;
  size_t size_ = 0;
  uint32_t added_ = 0;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_WRAPPER_TABLE_H_
