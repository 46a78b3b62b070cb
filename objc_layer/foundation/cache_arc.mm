// NSCache. GNUstep's is not thread-safe, and evicts only objects that can discard their content.

#import <Foundation/Foundation.h>

#include <list>
#include <map>
#include <mutex>

#include "objc_layer/foundation/replaced.h"
#include "objc_layer/sanitizers.h"

namespace objc_layer {
namespace {

struct Cache {
  struct Entry;
  using Entries = std::list<Entry>;
  using Index = std::multimap<NSUInteger, Entries::iterator>;
  struct Entry {
    id key;
    id value;
    NSUInteger cost;
    Index::iterator place;
  };

  static Cache& Of(NSCache* cache) { return *GNUSTEP_IVAR(Cache*, cache, NSCache, _internal); }

  // Makes a change under the lock, and then tells the delegate of the entries that have left.
  static void Change(NSCache* owner, const auto& change) {
    Entries evicted;
    Cache& cache = Of(owner);
    std::unique_lock lock(cache.mutex);
    change(cache, evicted);
    while (!cache.entries.empty() && cache.IsOverLimit())
      cache.Evict(cache.entries.begin(), evicted);
    const id delegate = cache.delegate;
    lock.unlock();
    if (![delegate respondsToSelector:@selector(cache:willEvictObject:)]) return;
    for (const Entry& entry : evicted) [delegate cache:owner willEvictObject:entry.value];
  }

  bool IsOverLimit() const {
    return (count_limit > 0 && entries.size() > count_limit) ||
           (cost_limit > 0 && cost > cost_limit);
  }

  Entries::iterator Find(id key) {
    const auto [begin, end] = by_hash.equal_range([key hash]);
    for (auto each = begin; each != end; ++each) {
      if (each->second->key == key || [key isEqual:each->second->key]) return each->second;
    }
    return entries.end();
  }

  void Evict(Entries::iterator entry, Entries& evicted) {
    if (entry == entries.end()) return;
    cost -= entry->cost;
    by_hash.erase(entry->place);
    evicted.splice(evicted.end(), entries, entry);
  }

  OrderingMutex mutex;
  Entries entries;  // The least recently used comes first.
  Index by_hash;
  NSUInteger cost = 0;
  NSUInteger cost_limit = 0;
  NSUInteger count_limit = 0;
  __weak id delegate;
};

}  // namespace
}  // namespace objc_layer

using objc_layer::Cache;

@implementation NSCache (ThreadSafe)

- (instancetype)init {
  self = [super init];
  GNUSTEP_IVAR(Cache*, self, NSCache, _internal) = new Cache();
  return self;
}

- (void)dealloc {
  delete GNUSTEP_IVAR(Cache*, self, NSCache, _internal);
  [self setName:nil];
}

- (id)objectForKey:(id)key {
  Cache& cache = Cache::Of(self);
  const std::lock_guard lock(cache.mutex);
  const auto found = cache.Find(key);
  if (found == cache.entries.end()) return nil;
  cache.entries.splice(cache.entries.end(), cache.entries, found);
  return found->value;
}

- (void)setObject:(id)object forKey:(id)key cost:(NSUInteger)cost {
  if (object == nil) {
    [NSException raise:NSInvalidArgumentException format:@"cannot cache nil for the key %@", key];
  }
  if (key == nil) return;
  Cache::Change(self, [&](Cache& cache, Cache::Entries& evicted) {
    cache.Evict(cache.Find(key), evicted);
    const auto place = cache.by_hash.emplace([key hash], cache.entries.end());
    place->second = cache.entries.insert(cache.entries.end(), {key, object, cost, place});
    cache.cost += cost;
  });
}

- (void)removeObjectForKey:(id)key {
  Cache::Change(
      self, [&](Cache& cache, Cache::Entries& evicted) { cache.Evict(cache.Find(key), evicted); });
}

- (void)removeAllObjects {
  Cache::Change(self, [](Cache& cache, Cache::Entries& evicted) {
    while (!cache.entries.empty()) cache.Evict(cache.entries.begin(), evicted);
  });
}

- (NSUInteger)countLimit {
  return Cache::Of(self).count_limit;
}

- (void)setCountLimit:(NSUInteger)limit {
  Cache::Change(self,
                [&](Cache& cache, Cache::Entries& /*evicted*/) { cache.count_limit = limit; });
}

- (NSUInteger)totalCostLimit {
  return Cache::Of(self).cost_limit;
}

- (void)setTotalCostLimit:(NSUInteger)limit {
  Cache::Change(self, [&](Cache& cache, Cache::Entries& /*evicted*/) { cache.cost_limit = limit; });
}

- (id)delegate {
  return Cache::Of(self).delegate;
}

- (void)setDelegate:(id)delegate {
  Cache::Of(self).delegate = delegate;
}

@end
