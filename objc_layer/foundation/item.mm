#include "objc_layer/foundation/item.h"

#include <utility>

#include "objc_layer/entry_points.h"

@interface LoadedItemEnumerator : NSEnumerator {
 @public
  std::vector<objc_layer::Loaded> items_;
  size_t next_;
  id current_;
}
@end

@implementation LoadedItemEnumerator

- (id)nextObject {
  return next_ < items_.size() ? items_[next_++].get() : nil;
}

@end

namespace objc_layer {

bool ItemKind::IsSupported() const {
  return memory() != NSPointerFunctionsMallocMemory &&
         memory() != NSPointerFunctionsMachVirtualMemory &&
         personality() != NSPointerFunctionsCStringPersonality &&
         personality() != NSPointerFunctionsStructPersonality;
}

bool ItemKind::IsWeak() const {
  return memory() == NSPointerFunctionsWeakMemory ||
         memory() == NSPointerFunctionsZeroingWeakMemory;
}

bool ItemKind::IsStrong() const {
  return memory() == NSPointerFunctionsStrongMemory &&
         (personality() == NSPointerFunctionsObjectPersonality ||
          personality() == NSPointerFunctionsObjectPointerPersonality);
}

// An address is negated, or it would keep LSan from reporting the object as a leak.
NSUInteger ItemKind::Hash(id item) const {
  return -(personality() == NSPointerFunctionsObjectPersonality
               ? [item hash]
               : reinterpret_cast<NSUInteger>(item));
}

bool ItemKind::AreEqual(id first, id second) const {
  return first == second || (personality() == NSPointerFunctionsObjectPersonality &&
                             second != nil && [first isEqual:second]);
}

NSPointerFunctions* ItemKind::Functions() const {
  return [NSPointerFunctions pointerFunctionsWithOptions:options_];
}

Item::Item(ItemKind kind, id item) : kind_(kind) {
  if (kind.IsWeak()) {
    objc_initWeak(&item_, item);
  } else if (kind.IsStrong()) {
    item_ = kind.IsCopied() ? [item copy] : [item retain];
  } else {
    item_ = item;
  }
}

Item::~Item() {
  if (kind_.IsWeak()) objc_destroyWeak(&item_);
  if (kind_.IsStrong()) [item_ release];
}

Loaded Item::Load() const {
  if (kind_.IsWeak()) return {objc_loadWeakRetained(&item_), true};
  return {kind_.IsStrong() ? [item_ retain] : item_, kind_.IsStrong()};
}

id Item::Get() const { return kind_.IsWeak() ? objc_loadWeak(&item_) : item_; }

NSEnumerator* EnumeratorOf(std::vector<Loaded> items) {
  LoadedItemEnumerator* enumerator = [[LoadedItemEnumerator new] autorelease];
  enumerator->items_ = std::move(items);
  return enumerator;
}

NSArray* ArrayOf(const std::vector<Loaded>& items) {
  NSMutableArray* array = [NSMutableArray array];
  for (const Loaded& item : items) {
    if (item.get() != nil) [array addObject:item.get()];
  }
  return array;
}

NSUInteger StepThrough(NSEnumerator* start, unsigned long* mutations,
                       NSFastEnumerationState* state) {
  if (state->state == 0) state->state = reinterpret_cast<uintptr_t>(start);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Foundation offers only integers to keep state in.
  auto* enumerator = reinterpret_cast<LoadedItemEnumerator*>(state->state);
  state->mutationsPtr = mutations;
  state->itemsPtr = &enumerator->current_;
  if (enumerator->next_ == enumerator->items_.size()) return 0;
  enumerator->current_ = [enumerator nextObject];
  return 1;
}

}  // namespace objc_layer
