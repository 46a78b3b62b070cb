// Operations, timers and the main thread's run loop. Under TSan, their plain accesses to shared
// variables also check the order that it is told of.

#include <CoreFoundation/CoreFoundation.h>
#include <dispatch/dispatch.h>

#include <vector>

#include "objc_layer/tests/support.h"

// It finishes when it is told to, and not as -start returns.
@interface LongOperation : NSOperation
@property(getter=isDone) BOOL done;
@property dispatch_semaphore_t started;
@end

@implementation LongOperation
+ (NSSet*)keyPathsForValuesAffectingIsFinished {
  return [NSSet setWithObject:@"done"];
}
- (void)start {
  dispatch_semaphore_signal(self.started);
}
- (BOOL)isFinished {
  return self.done;
}
@end

namespace {

NSOperation* Noting(const char* event) {
  return [NSBlockOperation blockOperationWithBlock:^{
    Note(event);
  }];
}

void RunUntil(const bool& done) {
  while (!done) CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0.001, true);
}

using Operations = PooledTest;

TEST_F(Operations, FollowDependenciesAndPrioritiesAndMayBeCancelled) {
  NSOperationQueue* queue = [NSOperationQueue new];
  queue.maxConcurrentOperationCount = 1;
  [queue setSuspended:YES];
  NSArray<NSOperation*>* all = @[ Noting("last"), Noting("plain"), Noting("no"), Noting("urgent") ];
  [all[0] addDependency:all[1]];
  all[3].queuePriority = NSOperationQueuePriorityHigh;
  [queue addOperations:all waitUntilFinished:NO];
  [all[2] cancel];
  [queue setSuspended:NO];
  [queue waitUntilAllOperationsAreFinished];
  EXPECT_EQ(TakeEvents(), "urgent plain last");
  EXPECT_TRUE([all[2] isFinished]);
}

TEST_F(Operations, LastUntilTheySayThatTheyHaveFinished) {
  NSOperationQueue* queue = [NSOperationQueue new];
  LongOperation* operation = [LongOperation new];
  operation.started = dispatch_semaphore_create(0);
  NSOperation* next = Noting("next");
  [next addDependency:operation];
  [queue addOperations:@[ operation, next ] waitUntilFinished:NO];
  dispatch_semaphore_wait(operation.started, DISPATCH_TIME_FOREVER);
  EXPECT_EQ([queue operationCount], 2U);
  Note("finishing");
  operation.done = YES;
  [next waitUntilFinished];
  EXPECT_EQ(TakeEvents(), "finishing next");
}

TEST_F(Operations, LetGoOfACompletionBlockThatHasRun) {
  Signal* ran = [Signal new];
  Signal* freed = [Signal new];
  @autoreleasepool {
    NSOperation* operation = Noting("main");
    Witness* captured = [Witness newNamed:"captured"];
    captured.onDealloc = ^{
      [freed send];
    };
    NSOperation* itself = operation;
    operation.completionBlock = ^{
      Note([itself isFinished] && captured != nil ? "completion" : "early");
      [ran send];
    };
    captured = nil;
    [operation start];
  }
  [ran await];
  [freed await];
  EXPECT_EQ(TakeEvents(), "main completion captured");
}

using MainRunLoop = PooledTest;

TEST_F(MainRunLoop, RunsWhatOtherThreadsLeaveForIt) {
  __block bool done = false;
  NSOperationQueue* queue = [NSOperationQueue new];
  [queue addOperationWithBlock:^{
    [Noting("performed") performSelectorOnMainThread:@selector(start)
                                          withObject:nil
                                       waitUntilDone:YES];
    [[NSOperationQueue mainQueue] addOperationWithBlock:^{
      Note([NSThread isMainThread] ? "main" : "astray");
      done = true;
    }];
  }];
  RunUntil(done);
  EXPECT_EQ(TakeEvents(), "performed main");
}

TEST_F(MainRunLoop, FiresTimersWhichLetGoOfTheirBlocks) {
  __block bool done = false;
  @autoreleasepool {
    Witness* captured = [Witness newNamed:"captured"];
    __block int count = 0;
    NSTimer* timer = [NSTimer timerWithTimeInterval:0.001
                                            repeats:YES
                                              block:^(NSTimer* fired) {
                                                done = ++count == 2;
                                                if (done) [fired invalidate];
                                                Note(captured != nil ? "fired" : "");
                                              }];
    [[NSRunLoop mainRunLoop] addTimer:timer forMode:NSRunLoopCommonModes];
  }
  RunUntil(done);
  EXPECT_EQ(TakeEvents(), "fired fired captured");
}

TEST_F(MainRunLoop, ServesTheMainQueueAsAnNSRunLoopToo) {
  __block bool done = false;
  dispatch_async(dispatch_get_main_queue(), ^{
    done = true;
  });
  while (!done) [[NSRunLoop mainRunLoop] runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.001]];
}

}  // namespace
