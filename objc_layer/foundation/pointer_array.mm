// NSPointerArray. It is for one thread at a time, though its items may die on any.

#include <memory>
#include <utility>
#include <vector>

#include "objc_layer/foundation/item.h"
#include "objc_layer/foundation/replaced.h"

using objc_layer::Item;
using objc_layer::ItemKind;

// Releasing an item can run code that uses the array, so one is destroyed only once it is out.
using Items = std::vector<std::shared_ptr<const Item>>;

@interface ZeroingPointerArray : NSPointerArray {
 @public
  NSPointerFunctionsOptions options_;
  Items items_;
  unsigned long mutations_;
}
@end

@implementation ZeroingPointerArray

- (Items::iterator)positionOf:(NSUInteger)index below:(NSUInteger)limit {
  if (index >= limit) {
    [NSException raise:NSRangeException
                format:@"index %lu is beyond a pointer array of %zu", index, items_.size()];
  }
  return items_.begin() + static_cast<ptrdiff_t>(index);
}

- (Items::value_type)itemOf:(void*)pointer {
  ++mutations_;
  return std::make_shared<Item>(ItemKind(options_), static_cast<id>(pointer));
}

- (std::vector<objc_layer::Loaded>)loadAll {
  std::vector<objc_layer::Loaded> loaded;
  for (const auto& item : items_) loaded.push_back(item->Load());
  return loaded;
}

- (id)copyWithZone:(NSZone*)zone {
  ZeroingPointerArray* copy = [ZeroingPointerArray alloc];
  copy->options_ = options_;
  copy->items_ = items_;
  return copy;
}

- (NSPointerFunctions*)pointerFunctions {
  return ItemKind(options_).Functions();
}

- (NSUInteger)count {
  return items_.size();
}

- (void)setCount:(NSUInteger)count {
  const Items old = items_;
  items_.resize(count, [self itemOf:nullptr]);
}

- (void*)pointerAtIndex:(NSUInteger)index {
  return (*[self positionOf:index below:items_.size()])->Get();
}

- (void)insertPointer:(void*)pointer atIndex:(NSUInteger)index {
  auto item = [self itemOf:pointer];
  items_.insert([self positionOf:index below:items_.size() + 1], std::move(item));
}

- (void)replacePointerAtIndex:(NSUInteger)index withPointer:(void*)pointer {
  auto item = [self itemOf:pointer];
  std::swap(*[self positionOf:index below:items_.size()], item);
}

- (void)removePointerAtIndex:(NSUInteger)index {
  const auto position = [self positionOf:index below:items_.size()];
  const auto removed = std::move(*position);
  items_.erase(position);
  ++mutations_;
}

- (void)compact {
  const auto alive = [self loadAll];
  std::erase_if(items_, [](const auto& item) { return item->Load().get() == nil; });
  ++mutations_;
}

- (NSArray*)allObjects {
  return ArrayOf([self loadAll]);
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id*)buffer
                                    count:(NSUInteger)capacity {
  return objc_layer::StepThrough(state->state == 0 ? EnumeratorOf([self loadAll]) : nil,
                                 &mutations_, state);
}

@end

// What +[NSPointerArray alloc] gives.
@interface NSConcretePointerArray : NSPointerArray
@end

@implementation NSConcretePointerArray (Zeroing)

- (id)initWithOptions:(NSPointerFunctionsOptions)options {
  if (!ItemKind(options).IsSupported())
    return REPLACED(id, [NSConcretePointerArray class], options);
  objc_layer::ReleaseUninitialized(self);
  ZeroingPointerArray* array = [ZeroingPointerArray alloc];
  array->options_ = options;
  return static_cast<id>(array);
}

@end
