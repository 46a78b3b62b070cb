// NSOperation and NSOperationQueue, on libdispatch. GNUstep's main queue is not on the main thread,
// its threads keep a queue alive for seconds, and it ends an operation as soon as -start returns.

#import <Foundation/Foundation.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "objc_layer/foundation/replaced.h"
#include "objc_layer/sanitizers.h"
#include "objc_layer/submit.h"

// Observes every operation, as a subclass says through KVO alone that it is ready or has finished.
@interface OperationObserver : NSObject
@end

namespace objc_layer {
namespace {

// One lock guards every operation and queue, and no user's code runs under it. TSan does not see
// it, or it would order operations that have nothing to do with each other.
std::mutex mutex;
std::condition_variable& Finishes() {
  static auto* const finishes = new std::condition_variable();
  return *finishes;
}

// The old value is released after the lock.
template <typename Field>
void Store(Field& field, Field value) {
  const std::lock_guard lock(mutex);
  std::swap(field, value);
}

template <typename Field>
Field Read(const Field& field) {
  const std::lock_guard lock(mutex);
  return field;
}

void Announce(id object, std::initializer_list<NSString*> keys, const auto& change) {
  for (NSString* key : keys) [object willChangeValueForKey:key];
  change();
  for (auto key = std::rbegin(keys); key != std::rend(keys); ++key) {
    [object didChangeValueForKey:*key];
  }
}

struct Operation {
  static Operation& Of(NSOperation* operation) {
    return *GNUSTEP_IVAR(Operation*, operation, NSOperation, _internal);
  }

  // What NSOperation's own methods answer. A subclass may keep its own.
  std::atomic<bool> cancelled, executing, finished;
  std::atomic<NSOperationQueuePriority> priority;
  std::atomic<NSQualityOfService> quality = NSQualityOfServiceDefault;

  std::atomic<bool> started;  // By its queue.
  std::atomic<bool> ended;    // It has said that it is finished.
  NSString* name;
  void (^completion)();
  NSOperationQueue* queue;  // Until it has ended.
  std::vector<NSOperation*> dependencies;
  std::vector<__weak NSOperation*> dependents;
};

struct Queue {
  static Queue& Of(NSOperationQueue* queue) {
    return *GNUSTEP_IVAR(Queue*, queue, NSOperationQueue, _internal);
  }

  bool HasRoom() const { return !suspended && (limit < 0 || running < limit); }

  std::atomic<bool> suspended;
  std::atomic<NSInteger> limit = NSOperationQueueDefaultMaxConcurrentOperationCount;
  std::atomic<NSQualityOfService> quality = NSQualityOfServiceDefault;

  NSInteger running = 0;
  NSString* name;
  dispatch_queue_t underlying;
  std::vector<NSOperation*> operations;  // Those that have not ended, oldest first.
  __weak NSOperation* barrier;
};

thread_local __unsafe_unretained NSOperationQueue* current_queue;

NSArray* Listed(const std::vector<NSOperation*>& operations) {
  const std::vector<NSOperation*> copy = Read(operations);
  return [NSArray arrayWithObjects:copy.data() count:copy.size()];
}

void Run(NSOperationQueue* queue, NSOperation* operation) {
  Acquired(&Operation::Of(operation));
  if (Queue::Of(queue).limit >= 0) Acquired(&Queue::Of(queue));
  NSOperationQueue* outer = current_queue;
  current_queue = queue;
  [operation start];
  current_queue = outer;
}

void StartReadyOperations(NSOperationQueue* owner) {
  if (owner == nil) return;
  Queue& queue = Queue::Of(owner);
  std::vector<std::pair<NSOperationQueuePriority, NSOperation*>> waiting;
  {
    const std::lock_guard lock(mutex);
    if (!queue.HasRoom()) return;
    for (NSOperation* each : queue.operations) {
      if (!Operation::Of(each).started) waiting.emplace_back(Operation::Of(each).priority, each);
    }
  }
  std::ranges::stable_sort(waiting, std::greater(), [](const auto& each) { return each.first; });
  for (const auto& each : waiting) {
    NSOperation* operation = each.second;
    Acquired(&Operation::Of(operation));
    if (![operation isReady]) continue;
    const std::lock_guard lock(mutex);
    if (!queue.HasRoom()) return;
    if (Operation::Of(operation).ended || Operation::Of(operation).started.exchange(true)) continue;
    ++queue.running;
    Submit(queue.underlying ?: dispatch_get_global_queue(0, 0), ^{
      Run(owner, operation);
    });
  }
}

void End(NSOperation* operation) {
  Operation& state = Operation::Of(operation);
  Releasing(&state);
  std::unique_lock lock(mutex);
  if (state.ended.exchange(true)) return;
  const auto dependents = std::exchange(state.dependents, {});
  const auto completion = std::exchange(state.completion, nil);
  NSOperationQueue* owner = std::exchange(state.queue, nil);
  lock.unlock();

  for (NSOperation* dependent : dependents) Announce(dependent, {@"isReady"}, [] {});
  if (owner != nil) {
    Announce(owner, {@"operations", @"operationCount"}, [&] {
      Queue& queue = Queue::Of(owner);
      Releasing(&queue);
      const std::lock_guard relock(mutex);
      std::erase(queue.operations, operation);
      if (state.started) --queue.running;
    });
    StartReadyOperations(owner);
  }
  Finishes().notify_all();
  if (completion == nil) return;
  Submit(dispatch_get_global_queue(0, 0), ^{
    // The block may refer to its operation weakly.
    [[maybe_unused]] NS_VALID_UNTIL_END_OF_SCOPE NSOperation* alive = operation;
    completion();
  });
}

__unsafe_unretained NSString* const kObservedKeys[] = {@"isFinished", @"finished", @"isReady",
                                                       @"ready"};

}  // namespace
}  // namespace objc_layer

using objc_layer::Announce;
using objc_layer::Operation;
using objc_layer::Queue;
using objc_layer::Read;
using objc_layer::Store;

@implementation OperationObserver

+ (void)observeValueForKeyPath:(NSString*)path
                      ofObject:(NSOperation*)operation
                        change:(NSDictionary*)change
                       context:(void*)context {
  if ([operation isFinished]) return objc_layer::End(operation);
  objc_layer::Releasing(&Operation::Of(operation));
  objc_layer::StartReadyOperations(Read(Operation::Of(operation).queue));
}

@end

@implementation NSOperation (Dispatched)

// GNUstep's says no to every key of a subclass.
+ (BOOL)automaticallyNotifiesObserversForKey:(NSString*)key {
  return [super automaticallyNotifiesObserversForKey:key];
}

- (instancetype)init {
  self = [super init];
  GNUSTEP_IVAR(Operation*, self, NSOperation, _internal) = new Operation();
  for (NSString* key : objc_layer::kObservedKeys) {
    [self addObserver:(id)[OperationObserver class] forKeyPath:key options:0 context:nullptr];
  }
  return self;
}

- (void)dealloc {
  Operation* state = GNUSTEP_IVAR(Operation*, self, NSOperation, _internal);
  if (state == nullptr) return;
  for (NSString* key : objc_layer::kObservedKeys) {
    [self removeObserver:(id)[OperationObserver class] forKeyPath:key];
  }
  delete state;
}

- (void)start {
  Operation& state = Operation::Of(self);
  if (state.finished) return;
  if (state.executing || ![self isReady]) {
    [NSException raise:NSInvalidArgumentException
                format:@"the operation %p has started already, or is not ready", self];
  }
  if (![self isCancelled]) {
    Announce(self, {@"isExecuting"}, [&] { state.executing = true; });
    @autoreleasepool {
      [self main];
    }
  }
  Announce(self, {@"isFinished", @"isExecuting"}, [&] {
    objc_layer::Releasing(&state);
    state.executing = false;
    state.finished = true;
  });
}

- (void)cancel {
  Operation& state = Operation::Of(self);
  if (state.cancelled || state.ended) return;
  Announce(self, {@"isReady", @"isCancelled"}, [&] {
    objc_layer::Releasing(&state);
    state.cancelled = true;
  });
}

- (BOOL)isCancelled {
  if (!Operation::Of(self).cancelled) return NO;
  objc_layer::Acquired(&Operation::Of(self));
  return YES;
}

- (BOOL)isFinished {
  if (!Operation::Of(self).finished) return NO;
  objc_layer::Acquired(&Operation::Of(self));
  return YES;
}

- (BOOL)isExecuting {
  return Operation::Of(self).executing;
}

- (BOOL)isReady {
  if (Operation::Of(self).cancelled) return YES;
  for (NSOperation* dependency : Read(Operation::Of(self).dependencies)) {
    if (!Operation::Of(dependency).ended) return NO;
    objc_layer::Acquired(&Operation::Of(dependency));
  }
  return YES;
}

- (BOOL)isAsynchronous {
  return NO;
}

- (BOOL)isConcurrent {
  return [self isAsynchronous];
}

- (void)waitUntilFinished {
  std::unique_lock lock(objc_layer::mutex);
  objc_layer::Finishes().wait(lock, [&] { return Operation::Of(self).ended.load(); });
  objc_layer::Acquired(&Operation::Of(self));
}

- (NSArray*)dependencies {
  return objc_layer::Listed(Operation::Of(self).dependencies);
}

- (void)addDependency:(NSOperation*)other {
  if (other == nil) return;
  Announce(self, {@"dependencies", @"isReady"}, [&] {
    const std::lock_guard lock(objc_layer::mutex);
    auto& dependencies = Operation::Of(self).dependencies;
    if (std::ranges::count(dependencies, other) > 0) return;
    dependencies.push_back(other);
    Operation::Of(other).dependents.emplace_back(self);
  });
}

- (void)removeDependency:(NSOperation*)other {
  Announce(self, {@"dependencies", @"isReady"}, [&] {
    const std::lock_guard lock(objc_layer::mutex);
    std::erase(Operation::Of(self).dependencies, other);
  });
}

- (void (^)())completionBlock {
  return Read(Operation::Of(self).completion);
}

- (void)setCompletionBlock:(void (^)())block {
  objc_layer::Releasing(&Operation::Of(self));
  Store<void (^)()>(Operation::Of(self).completion, [block copy]);
}

- (NSString*)name {
  return Read(Operation::Of(self).name);
}

- (void)setName:(NSString*)name {
  Store<NSString*>(Operation::Of(self).name, [name copy]);
}

- (NSOperationQueuePriority)queuePriority {
  return Operation::Of(self).priority;
}

- (void)setQueuePriority:(NSOperationQueuePriority)priority {
  Operation::Of(self).priority = priority;
}

- (NSQualityOfService)qualityOfService {
  return Operation::Of(self).quality;
}

- (void)setQualityOfService:(NSQualityOfService)quality {
  Operation::Of(self).quality = quality;
}

// macOS has stopped heeding these two.
- (double)threadPriority {
  return 0.5;
}

- (void)setThreadPriority:(double)priority {
}

@end

@implementation NSOperationQueue (Dispatched)

+ (id)mainQueue {
  static NSOperationQueue* const queue = [] {
    NSOperationQueue* made = [NSOperationQueue new];
    made.maxConcurrentOperationCount = 1;
    made.underlyingQueue = dispatch_get_main_queue();
    return made;
  }();
  return queue;
}

+ (id)currentQueue {
  return objc_layer::current_queue ?: (pthread_main_np() != 0 ? [self mainQueue] : nil);
}

- (instancetype)init {
  self = [super init];
  GNUSTEP_IVAR(Queue*, self, NSOperationQueue, _internal) = new Queue();
  return self;
}

- (void)dealloc {
  delete GNUSTEP_IVAR(Queue*, self, NSOperationQueue, _internal);
}

- (void)addOperation:(NSOperation*)operation {
  if (operation == nil) return;
  Operation& state = Operation::Of(operation);
  if (Read(state.queue) != nil || state.executing || state.ended) {
    [NSException raise:NSInvalidArgumentException
                format:@"the operation %p is in a queue already, or has started", operation];
  }
  [operation addDependency:[self latestBarrier]];
  Announce(self, {@"operations", @"operationCount"}, [&] {
    objc_layer::Releasing(&state);
    const std::lock_guard lock(objc_layer::mutex);
    if (state.ended) return;
    state.queue = self;
    Queue::Of(self).operations.push_back(operation);
  });
  objc_layer::StartReadyOperations(self);
}

- (void)addOperations:(NSArray*)operations waitUntilFinished:(BOOL)waits {
  for (NSOperation* operation in operations) [self addOperation:operation];
  if (waits) [operations makeObjectsPerformSelector:@selector(waitUntilFinished)];
}

- (NSOperation*)latestBarrier {
  const std::lock_guard lock(objc_layer::mutex);
  return Queue::Of(self).barrier;
}

- (void)addBarrierBlock:(void (^)())block {
  NSOperation* barrier = [NSBlockOperation blockOperationWithBlock:block];
  for (NSOperation* earlier in [self operations]) [barrier addDependency:earlier];
  [self addOperation:barrier];
  Queue::Of(self).barrier = barrier;
}

- (void)waitUntilAllOperationsAreFinished {
  std::unique_lock lock(objc_layer::mutex);
  objc_layer::Finishes().wait(lock, [&] { return Queue::Of(self).operations.empty(); });
  objc_layer::Acquired(&Queue::Of(self));
}

- (NSArray*)operations {
  NSArray* operations = objc_layer::Listed(Queue::Of(self).operations);
  for (NSOperation* operation in operations) objc_layer::Acquired(&Operation::Of(operation));
  objc_layer::Acquired(&Queue::Of(self));
  return operations;
}

- (NSUInteger)operationCount {
  const NSUInteger count = Read(Queue::Of(self).operations).size();
  objc_layer::Acquired(&Queue::Of(self));
  return count;
}

- (BOOL)isSuspended {
  return Queue::Of(self).suspended;
}

- (void)setSuspended:(BOOL)suspended {
  Announce(self, {@"isSuspended"}, [&] { Queue::Of(self).suspended = suspended != NO; });
  objc_layer::StartReadyOperations(self);
}

- (NSInteger)maxConcurrentOperationCount {
  return Queue::Of(self).limit;
}

- (void)setMaxConcurrentOperationCount:(NSInteger)count {
  if (count < NSOperationQueueDefaultMaxConcurrentOperationCount) {
    [NSException raise:NSInvalidArgumentException format:@"the count %ld is negative", count];
  }
  Queue::Of(self).limit = count;
  objc_layer::StartReadyOperations(self);
}

- (NSString*)name {
  return Read(Queue::Of(self).name) ?: [NSString stringWithFormat:@"NSOperationQueue %p", self];
}

- (void)setName:(NSString*)name {
  Store<NSString*>(Queue::Of(self).name, [name copy]);
}

- (dispatch_queue_t)underlyingQueue {
  return Read(Queue::Of(self).underlying);
}

- (void)setUnderlyingQueue:(dispatch_queue_t)queue {
  Store<dispatch_queue_t>(Queue::Of(self).underlying, queue);
}

- (NSQualityOfService)qualityOfService {
  return Queue::Of(self).quality;
}

- (void)setQualityOfService:(NSQualityOfService)quality {
  Queue::Of(self).quality = quality;
}

@end
