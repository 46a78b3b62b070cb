#ifndef RUNTIME_LIFETIME_WRAPPER_TABLE_H_
#define RUNTIME_LIFETIME_WRAPPER_TABLE_H_

#include <cassert>
#include <memory>

#include "runtime/lifetime/wrapper.h"
#include "runtime/objc/stripes.h"

namespace bridge {

// One runtime's Wrapper records by object, usable or not. Teardown must remove every one.
class WrapperTable {
 public:
  Wrapper* Find(id object) const {
    const auto found = records_.find(object);
    return found == records_.end() ? nullptr : *found;
  }
  Wrapper& Add(id object) {
    assert(Find(object) == nullptr);
    return **records_.insert(new Wrapper{.object = object}).first;
  }
  std::unique_ptr<Wrapper> Remove(Wrapper& record) {
    records_.erase(record.object);
    return std::unique_ptr<Wrapper>(&record);
  }

  // NOLINTBEGIN(readability-identifier-naming): the names that a range has.
  auto begin() const { return records_.begin(); }
  auto end() const { return records_.end(); }
  // NOLINTEND(readability-identifier-naming)
  size_t size() const { return records_.size(); }

 private:
  // A record is its own key. The set stores hashes, so it seldom has to follow the pointer.
  static id ObjectOf(id object) { return object; }
  static id ObjectOf(const Wrapper* record) { return record->object; }
  struct Hash {
    size_t operator()(auto key) const { return objc::AddressHash()(ObjectOf(key)); }
  };
  struct Same {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the library's name.
    bool operator()(auto left, auto right) const { return ObjectOf(left) == ObjectOf(right); }
  };

  tsl::robin_set<Wrapper*, Hash, Same, std::allocator<Wrapper*>, /*StoreHash=*/true> records_;
};

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_WRAPPER_TABLE_H_
