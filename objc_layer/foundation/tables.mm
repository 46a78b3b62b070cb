// NSHashTable and NSMapTable. Each is for one thread at a time, though its items may die on any.

#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "objc_layer/foundation/item.h"
#include "objc_layer/foundation/replaced.h"

namespace objc_layer {
namespace {

// Comparing or releasing an item can run code that uses the table. So each search works on a
// snapshot, which shares its entries, and an entry is destroyed only once it is out of the table.
class Table {
 public:
  struct Entry {
    NSUInteger hash;
    unsigned long order;
    Item key;
    Item value;
  };
  using SharedEntry = std::shared_ptr<const Entry>;

  Table(ItemKind keys, ItemKind values) : keys_(keys), values_(values) {}

  ItemKind keys() const { return keys_; }
  ItemKind values() const { return values_; }
  unsigned long* mutations() { return &mutations_; }

  SharedEntry Find(id key) const {
    const auto [begin, end] = entries_.equal_range(keys_.Hash(key));
    for (const SharedEntry& entry : Snapshot(begin, end)) {
      const Loaded candidate = entry->key.Load();
      if ((candidate.get() != nil || !keys_.IsWeak()) && keys_.AreEqual(key, candidate.get())) {
        return entry;
      }
    }
    return nullptr;
  }

  // A key that is there already stays, with the new value.
  void Set(id key, id value) {
    const SharedEntry old = Find(key);
    const NSUInteger hash = keys_.Hash(key);
    SharedEntry entry(new Entry{hash, old != nullptr ? old->order : mutations_,
                                Item(keys_, old != nullptr ? old->key.Get() : key),
                                Item(values_, value)});
    Remove(old);
    entries_.emplace(hash, std::move(entry));
    ++mutations_;
    if (entries_.size() >= next_purge_) Purge();
  }

  void Remove(const SharedEntry& entry) {
    if (entry == nullptr) return;
    auto [found, end] = entries_.equal_range(entry->hash);
    while (found != end && found->second != entry) ++found;
    if (found != end) entries_.erase(found);
    ++mutations_;
  }

  void Clear() {
    ++mutations_;
    std::exchange(entries_, {});
  }

  size_t Count() const {
    if (!keys_.IsWeak() && !values_.IsWeak()) return entries_.size();
    return std::ranges::count_if(All(), [this](const SharedEntry& entry) { return Lives(*entry); });
  }

  // In the order of their arrival, so that a run does not depend on addresses.
  std::vector<Loaded> Living(const Item Entry::* part) const {
    std::vector<SharedEntry> entries = All();
    std::ranges::sort(entries, {}, &Entry::order);
    std::vector<Loaded> items;
    for (const SharedEntry& entry : entries) {
      Loaded item = ((*entry).*part).Load();
      if (Lives(*entry)) items.push_back(std::move(item));
    }
    return items;
  }

 private:
  using Entries = std::multimap<NSUInteger, SharedEntry>;

  static std::vector<SharedEntry> Snapshot(Entries::const_iterator begin,
                                           Entries::const_iterator end) {
    std::vector<SharedEntry> snapshot;
    for (; begin != end; ++begin) snapshot.push_back(begin->second);
    return snapshot;
  }

  std::vector<SharedEntry> All() const { return Snapshot(entries_.begin(), entries_.end()); }

  bool Lives(const Entry& entry) const {
    return (!keys_.IsWeak() || entry.key.Load().get() != nil) &&
           (!values_.IsWeak() || entry.value.Load().get() != nil);
  }

  // As on macOS, the strong half of a dead entry is held until the table grows.
  void Purge() {
    for (const SharedEntry& entry : All()) {
      if (!Lives(*entry)) Remove(entry);
    }
    next_purge_ = 2 * entries_.size() + kFirstPurge;
  }

  static constexpr size_t kFirstPurge = 16;

  ItemKind keys_;
  ItemKind values_;
  Entries entries_;
  unsigned long mutations_ = 0;
  size_t next_purge_ = kFirstPurge;
};

}  // namespace
}  // namespace objc_layer

using objc_layer::ItemKind;
using objc_layer::Table;

@interface ZeroingHashTable : NSHashTable {
 @public
  std::unique_ptr<Table> table_;
}
@end

@implementation ZeroingHashTable

+ (id)newWithTable:(const Table&)table {
  ZeroingHashTable* made = [self alloc];
  made->table_ = std::make_unique<Table>(table);
  return made;
}

- (id)copyWithZone:(NSZone*)zone {
  return [ZeroingHashTable newWithTable:*table_];
}

- (NSPointerFunctions*)pointerFunctions {
  return table_->keys().Functions();
}

- (void)addObject:(id)object {
  if (object != nil && table_->Find(object) == nullptr) table_->Set(object, nil);
}

- (void)removeObject:(id)object {
  table_->Remove(table_->Find(object));
}

- (void)removeAllObjects {
  table_->Clear();
}

- (id)member:(id)object {
  const auto entry = table_->Find(object);
  return entry != nullptr ? entry->key.Get() : nil;
}

// Neither of these two leaves a member in the autorelease pool.
- (BOOL)containsObject:(id)object {
  return table_->Find(object) != nullptr;
}

- (NSUInteger)count {
  return table_->Count();
}

- (NSArray*)allObjects {
  return ArrayOf(table_->Living(&Table::Entry::key));
}

- (NSEnumerator*)objectEnumerator {
  return EnumeratorOf(table_->Living(&Table::Entry::key));
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id*)buffer
                                    count:(NSUInteger)capacity {
  return objc_layer::StepThrough(state->state == 0 ? [self objectEnumerator] : nil,
                                 table_->mutations(), state);
}

@end

@interface ZeroingMapTable : NSMapTable {
 @public
  std::unique_ptr<Table> table_;
}
@end

@implementation ZeroingMapTable

+ (id)newWithTable:(const Table&)table {
  ZeroingMapTable* made = [self alloc];
  made->table_ = std::make_unique<Table>(table);
  return made;
}

- (id)copyWithZone:(NSZone*)zone {
  return [ZeroingMapTable newWithTable:*table_];
}

- (NSPointerFunctions*)keyPointerFunctions {
  return table_->keys().Functions();
}

- (NSPointerFunctions*)valuePointerFunctions {
  return table_->values().Functions();
}

// Apple's ignores a nil key or value.
- (void)setObject:(id)object forKey:(id)key {
  if ((key != nil || table_->keys().AllowsZero()) &&
      (object != nil || table_->values().AllowsZero())) {
    table_->Set(key, object);
  }
}

- (id)objectForKey:(id)key {
  const auto entry = table_->Find(key);
  return entry != nullptr ? entry->value.Get() : nil;
}

- (void)removeObjectForKey:(id)key {
  table_->Remove(table_->Find(key));
}

- (void)removeAllObjects {
  table_->Clear();
}

- (NSUInteger)count {
  return table_->Count();
}

- (NSEnumerator*)keyEnumerator {
  return EnumeratorOf(table_->Living(&Table::Entry::key));
}

- (NSEnumerator*)objectEnumerator {
  return EnumeratorOf(table_->Living(&Table::Entry::value));
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id*)buffer
                                    count:(NSUInteger)capacity {
  return objc_layer::StepThrough(state->state == 0 ? [self keyEnumerator] : nil,
                                 table_->mutations(), state);
}

@end

@implementation NSHashTable (Zeroing)

- (id)initWithOptions:(NSPointerFunctionsOptions)options capacity:(NSUInteger)capacity {
  const ItemKind members(options);
  if (!members.IsSupported()) return REPLACED(id, [NSHashTable class], options, capacity);
  objc_layer::ReleaseUninitialized(self);
  return [ZeroingHashTable newWithTable:Table(members, ItemKind(NSPointerFunctionsOpaqueMemory))];
}

@end

@implementation NSMapTable (Zeroing)

- (id)initWithKeyOptions:(NSPointerFunctionsOptions)keyOptions
            valueOptions:(NSPointerFunctionsOptions)valueOptions
                capacity:(NSUInteger)capacity {
  const ItemKind keys(keyOptions);
  const ItemKind values(valueOptions);
  if (!keys.IsSupported() || !values.IsSupported()) {
    return REPLACED(id, [NSMapTable class], keyOptions, valueOptions, capacity);
  }
  objc_layer::ReleaseUninitialized(self);
  return [ZeroingMapTable newWithTable:Table(keys, values)];
}

@end
