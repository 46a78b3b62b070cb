#ifndef RUNTIME_LIFETIME_RECORD_POOL_H_
#define RUNTIME_LIFETIME_RECORD_POOL_H_

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace bridge {

// Memory for many records of one type, which it keeps until it is destroyed. Records from malloc
// would lie between the objects that they stand for, and so spread those over more of the cache.
// A sanitizer must see each record's own life, so under one it uses malloc all the same.
template <typename Record>
class RecordPool {
 public:
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  void* Allocate() { return new Slot; }
  void Free(void* memory) { delete static_cast<Slot*>(memory); }
#else
  void* Allocate() {
    if (free_ == nullptr) {
      for (Slot& slot : *blocks_.emplace_back(std::make_unique<Block>())) Free(&slot);
    }
    return std::exchange(free_, free_->next_free);
  }
  void Free(void* memory) { free_ = new (memory) Slot{.next_free = free_}; }
#endif

 private:
  union Slot {
    Slot* next_free;
    alignas(Record) std::array<std::byte, sizeof(Record)> record;
  };
  using Block = std::array<Slot, 256>;

  std::vector<std::unique_ptr<Block>> blocks_;
  Slot* free_ = nullptr;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_RECORD_POOL_H_
