#ifndef RUNTIME_LIFETIME_WRAPPER_TABLE_H_
#define RUNTIME_LIFETIME_WRAPPER_TABLE_H_

#include <algorithm>
#include <cassert>
#include <memory>
#include <vector>

#include "runtime/lifetime/record_pool.h"
#include "runtime/lifetime/wrapper.h"
#include "runtime/objc/dense_tables.h"
#include "runtime/schedule/points.h"

namespace bridge {

// One runtime's Wrapper records by object, usable or not. Teardown must remove every one.
class WrapperTable {
 public:
  Wrapper* Find(id object) const { return records_.Find(object); }
  Wrapper& Add(id object) {
    assert(Find(object) == nullptr);
    auto* record = new (pool_.Allocate()) Wrapper{.object = object, .serial = added_++};
    records_.Add(object, record);
    return *record;
  }
  // The table has lost the record before its retain is released.
  void Remove(Wrapper& record) {
    records_.Remove(record.object);
    std::destroy_at(&record);
    pool_.Free(&record);
  }

  std::vector<Wrapper*> OldestFirst() const {
    std::vector<Wrapper*> records;
    records.reserve(size());
    records_.ForEach([&](Wrapper* record) { records.push_back(record); });
    std::ranges::sort(records, {}, &Wrapper::serial);
    return records;
  }
  // `visit` may not add or remove any. The table's own order is quicker, but it follows addresses,
  // on which no schedule may depend.
  void ForEach(const auto& visit) const {
    if (CurrentScheduler() != nullptr) {
      std::ranges::for_each(OldestFirst(), visit);
    } else {
      records_.ForEach(visit);
    }
  }
  size_t size() const { return records_.size(); }

 private:
  RecordPool<Wrapper> pool_;
  objc::DenseMap<Wrapper> records_;
  uint32_t added_ = 0;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_WRAPPER_TABLE_H_
