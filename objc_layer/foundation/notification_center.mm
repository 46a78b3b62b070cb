// NSNotificationCenter. GNUstep's messages observers that have died, never frees a block observer,
// and does not wait for a block that it gives to a queue.

#import <Foundation/Foundation.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "objc_layer/entry_points.h"
#include "objc_layer/foundation/item.h"
#include "objc_layer/foundation/replaced.h"
#include "objc_layer/sanitizers.h"

// What -addObserverForName:object:queue:usingBlock: gives. Its centre owns it until it is removed.
@interface BlockObserver : NSObject {
 @public
  NSOperationQueue* queue_;
  void (^block_)(NSNotification*);
}
@end

@implementation BlockObserver

- (void)receive:(NSNotification*)notification {
  if (queue_ == nil || queue_ == [NSOperationQueue currentQueue]) return block_(notification);
  NSOperation* operation = [NSBlockOperation blockOperationWithBlock:^{
    block_(notification);
  }];
  [queue_ addOperations:@[ operation ] waitUntilFinished:YES];
}

- (void)dealloc {
  [queue_ release];
  [block_ release];
  [super dealloc];
}

@end

namespace objc_layer {
namespace {

// An object that is known by its address, and by a weak reference. One that refuses those, or is
// dying already, counts as dead.
class Watched {
 public:
  explicit Watched(id object) : address_(object) { objc_initWeakOrNil(&weak_, object); }
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() { objc_destroyWeak(&weak_); }

  bool Is(id object) const { return address_ == Hidden(object); }
  Loaded Load() { return {objc_loadWeakRetained(&weak_), true}; }
  // Its -dealloc has ended. This runs no user's code, as it neither retains nor releases.
  bool IsGone() const {
    return __atomic_load_n(reinterpret_cast<void* const*>(&weak_), __ATOMIC_RELAXED) == nullptr;
  }

 private:
  Hidden address_;
  id weak_ = nil;
};

struct Registration {
  Watched observer;
  SEL selector;
  Loaded name;     // Nil for any name.
  Watched sender;  // Nil for any sender.
  Loaded owned;
  std::atomic<bool> removed = false;
};
using Registrations = std::vector<std::shared_ptr<Registration>>;

class Center {
 public:
  static Center& Of(NSNotificationCenter* center) {
    return *GNUSTEP_IVAR(Center*, center, NSNotificationCenter, _table);
  }

  void Add(id observer, SEL selector, NSString* name, id sender, BlockObserver* owned) {
    std::shared_ptr<Registration> added(new Registration{
        Watched(observer), selector, {[name copy], true}, Watched(sender), {[owned retain], true}});
    RemoveIf([](const Registration& each) { return each.observer.IsGone(); });
    const std::lock_guard lock(mutex_);
    registrations_.push_back(std::move(added));
  }

  void RemoveIf(const auto& matches) {
    Registrations removed;  // Their blocks are released after the lock.
    const std::lock_guard lock(mutex_);
    std::erase_if(registrations_, [&](const std::shared_ptr<Registration>& each) {
      if (!matches(*each)) return false;
      each->removed = true;
      removed.push_back(each);
      return true;
    });
  }

  Registrations Matching(NSString* name, id sender) {
    Registrations matching;
    const std::lock_guard lock(mutex_);
    for (const auto& each : registrations_) {
      if ((each->name.get() == nil || [each->name.get() isEqual:name]) &&
          (each->sender.Is(nil) || (each->sender.Is(sender) && !each->sender.IsGone()))) {
        matching.push_back(each);
      }
    }
    return matching;
  }

 private:
  OrderingMutex mutex_;
  Registrations registrations_;
};

}  // namespace
}  // namespace objc_layer

using objc_layer::Center;

@implementation NSNotificationCenter (Zeroing)

- (instancetype)init {
  self = [super init];
  GNUSTEP_IVAR(Center*, self, NSNotificationCenter, _table) = new Center();
  return self;
}

- (void)dealloc {
  delete GNUSTEP_IVAR(Center*, self, NSNotificationCenter, _table);
  [super dealloc];
}

- (void)addObserver:(id)observer selector:(SEL)selector name:(NSString*)name object:(id)sender {
  if (observer != nil) Center::Of(self).Add(observer, selector, name, sender, nil);
}

- (id)addObserverForName:(NSString*)name
                  object:(id)sender
                   queue:(NSOperationQueue*)queue
              usingBlock:(void (^)(NSNotification*))block {
  BlockObserver* observer = [[BlockObserver new] autorelease];
  observer->queue_ = [queue retain];
  observer->block_ = [block copy];
  Center::Of(self).Add(observer, @selector(receive:), name, sender, observer);
  return observer;
}

- (void)removeObserver:(id)observer name:(NSString*)name object:(id)sender {
  Center::Of(self).RemoveIf([&](const objc_layer::Registration& each) {
    return each.observer.Is(observer) && (name == nil || [name isEqual:each.name.get()]) &&
           (sender == nil || each.sender.Is(sender));
  });
}

- (void)postNotification:(NSNotification*)notification {
  if (notification == nil) {
    [NSException raise:NSInvalidArgumentException format:@"cannot post a nil notification"];
  }
  for (const auto& each : Center::Of(self).Matching([notification name], [notification object])) {
    if (each->removed) continue;
    [each->observer.Load().get() performSelector:each->selector withObject:notification];
  }
}

- (void)postNotificationName:(NSString*)name object:(id)sender userInfo:(NSDictionary*)details {
  // The sender may be in its -dealloc, so nothing may hold it afterwards.
  @autoreleasepool {
    [self postNotification:[NSNotification notificationWithName:name
                                                         object:sender
                                                       userInfo:details]];
  }
}

@end
