#ifndef OBJC_LAYER_FOUNDATION_ITEM_H_
#define OBJC_LAYER_FOUNDATION_ITEM_H_

// What NSHashTable, NSMapTable and NSPointerArray hold. GNUstep's keep the address of a weak item
// after it has died, so the layer has its own for every kind that is an object or a plain word.

#import <Foundation/Foundation.h>

#include <memory>
#include <vector>

namespace objc_layer {

// How a collection holds and compares its items.
class ItemKind {
 public:
  explicit ItemKind(NSPointerFunctionsOptions options) : options_(options) {}

  // C strings, structures and memory to be freed are left to GNUstep.
  bool IsSupported() const;
  bool IsWeak() const;
  bool IsStrong() const;
  bool IsCopied() const { return (options_ & NSPointerFunctionsCopyIn) != 0; }
  // Elsewhere zero means that there is no item.
  bool AllowsZero() const { return personality() == NSPointerFunctionsIntegerPersonality; }

  NSUInteger Hash(id item) const;
  bool AreEqual(id first, id second) const;
  NSPointerFunctions* Functions() const;

 private:
  NSUInteger memory() const { return options_ & 0xffU; }
  NSUInteger personality() const { return options_ & 0xff00U; }

  NSPointerFunctionsOptions options_;
};

// An item that has been read. If it is an object, this keeps it alive.
class Loaded {
 public:
  Loaded(id item, bool is_retained) : item_(item), owner_(is_retained ? item : nil) {}

  id get() const { return item_; }

 private:
  struct Release {
    void operator()(void* object) const { [static_cast<id>(object) release]; }
  };

  id item_;
  std::unique_ptr<void, Release> owner_;
};

// It never moves, as the runtime knows a weak reference by its address.
class Item {
 public:
  Item(ItemKind kind, id item);
  Item(const Item&) = delete;
  Item& operator=(const Item&) = delete;
  ~Item();

  // Gives nil once a weak item is dying.
  Loaded Load() const;
  // As a method's result: only a weak item goes into the autorelease pool.
  id Get() const;

 private:
  ItemKind kind_;
  mutable id item_ = nil;
};

// The enumerator is autoreleased.
NSEnumerator* EnumeratorOf(std::vector<Loaded> items);
NSArray* ArrayOf(const std::vector<Loaded>& items);

// One step of a for-in loop, which raises if `*mutations` changes. `start` must be the result of
// EnumeratorOf() in the first step, and is not used later.
NSUInteger StepThrough(NSEnumerator* start, unsigned long* mutations,
                       NSFastEnumerationState* state);

}  // namespace objc_layer

#endif  // OBJC_LAYER_FOUNDATION_ITEM_H_
