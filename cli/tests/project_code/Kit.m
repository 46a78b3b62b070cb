#import "Kit.h"

#include <pthread.h>

static void Require(BOOL holds) {
  if (!holds) abort();
}

static dispatch_queue_t Global(void) {
  return dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0);
}

static void* CallBlock(void* block) {
  ((__bridge dispatch_block_t)block)();
  return NULL;
}

@implementation Ticket {
 @public
  NSURL* _url;
  BOOL _stamped;
  id _item;
}
- (void)stamp {
  _stamped = YES;
}
- (void)use {
  Require(_url != nil && _stamped);
}
@end

#pragma clang diagnostic ignored "-Wincomplete-implementation"  // For -neverImplemented.
@implementation Strict {
  dispatch_queue_t _queue;
  Ticket* _ticket;
  id _item;
}
+ (instancetype)shared {
  static Strict* shared;
  static dispatch_once_t once;
  dispatch_once(&once, ^{
    shared = [[Strict alloc] initWithQueue:Global()];
  });
  return shared;
}
- (instancetype)initWithQueue:(dispatch_queue_t)queue {
  Require(queue != nil);
  self = [super init];
  _queue = queue;
  return self;
}
- (void)setOn:(BOOL)on {
  Require(_queue != nil && (on == YES || on == NO));
  _on = on;
}
- (void)setSpeed:(Speed)speed {
  Require(speed == SpeedSlow || speed == SpeedFast);
  _speed = speed;
}
- (Ticket*)ticketFor:(NSURL*)url error:(NSError**)error {
  Require(url.isFileURL);
  Ticket* ticket = [[Ticket alloc] init];
  ticket->_url = url;
  _ticket = ticket;
  return ticket;
}
- (void)keep:(id)item {
  Require(item != nil);
  _item = item;
}
- (void)tieTicketTo:(id)item {
  if (_ticket != nil) _ticket->_item = item;
}
- (void)wrap:(void (^)(dispatch_block_t))work {
  work(^{
  });
}
- (void)tell {
  if (self != [Strict shared]) [_listener heard:self];
}
- (NSError*)error {
  return nil;
}
- (void)refuse {
  static void* volatile lost;
  lost = malloc(8);
  Require(lost != NULL);
  lost = NULL;
  [NSException raise:NSInternalInconsistencyException format:@"not now"];
}
- (void)log:(NSString*)format, ... {
  abort();
}
@end

@implementation Later {
  dispatch_queue_t _serial;
  dispatch_queue_t _concurrent;
  dispatch_source_t _source;
  int _onSerial;
  int _onConcurrent;
}
- (instancetype)init {
  self = [super init];
  _serial = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
  _concurrent = dispatch_queue_create("concurrent", DISPATCH_QUEUE_CONCURRENT);
  return self;
}
- (void)onSerialQueue {
  __block int expected = 0;
  dispatch_async(_serial, ^{
    expected = ++self->_onSerial;
  });
  dispatch_sync(_serial, ^{
    Require(expected > 0 && expected <= self->_onSerial);
  });
}
- (void)behindBarrier {
  dispatch_barrier_async(_concurrent, ^{
    ++self->_onConcurrent;
  });
  dispatch_async(_concurrent, ^{
    Require(self->_onConcurrent > 0);
  });
}
- (void)throughSemaphore {
  __block int steps = 0;
  dispatch_semaphore_t first = dispatch_semaphore_create(0);
  dispatch_semaphore_t second = dispatch_semaphore_create(0);
  dispatch_async(Global(), ^{
    dispatch_semaphore_wait(first, DISPATCH_TIME_FOREVER);
    steps *= 3;
    dispatch_semaphore_signal(second);
  });
  dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 60 * NSEC_PER_SEC), Global(), ^{
    steps += 2;
    dispatch_semaphore_signal(first);
  });
  Require(dispatch_semaphore_wait(second, dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_SEC)) != 0);
  dispatch_semaphore_wait(second, DISPATCH_TIME_FOREVER);
  Require(steps == 6);
}
- (void)inGroup {
  __block int done = 0;
  dispatch_group_t group = dispatch_group_create();
  dispatch_group_async(group, Global(), ^{
    done = 1;
  });
  dispatch_group_notify(group, dispatch_get_main_queue(), ^{
    Require(done == 1 && self != nil);
  });
}
- (void)once {
  static int value;
  static dispatch_once_t once;
  for (int i = 0; i < 2; ++i) {
    dispatch_async(Global(), ^{
      dispatch_once(&once, ^{
        value = 7;
      });
      Require(value == 7);
    });
  }
}
- (void)syncOnMain {
  dispatch_block_t visit = ^{
    __block BOOL visited = NO;
    dispatch_sync(dispatch_get_main_queue(), ^{
      visited = [NSThread isMainThread];
    });
    Require(visited);
  };
  dispatch_async(Global(), visit);
  if (![NSThread isMainThread]) visit();
}
- (void)onCondition {
  __block BOOL done = NO;
  NSCondition* condition = [[NSCondition alloc] init];
  dispatch_async(Global(), ^{
    [condition lock];
    done = YES;
    [condition signal];
    [condition unlock];
  });
  [condition lock];
  while (!done) [condition wait];
  [condition unlock];
}
- (void)awaitMainQueue {
  if ([NSThread isMainThread]) return;
  dispatch_semaphore_t done = dispatch_semaphore_create(0);
  dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 3 * NSEC_PER_SEC), dispatch_get_main_queue(), ^{
    dispatch_semaphore_signal(done);
  });
  while (dispatch_semaphore_wait(done, dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_SEC)) != 0) {
  }
}
- (void)throughTarget {
  dispatch_async(dispatch_queue_create_with_target("inner", DISPATCH_QUEUE_CONCURRENT, _serial), ^{
    ++self->_onSerial;
  });
}
- (void)inApply {
  __block BOOL ready = NO;
  dispatch_async(_serial, ^{
    ready = YES;
  });
  dispatch_apply(4, Global(), ^(size_t index) {
    dispatch_sync(self->_serial, ^{
      Require(ready);
    });
  });
}
- (void)fromOwnThread {
  __block int steps = 0;
  dispatch_queue_t queue = dispatch_queue_create("blocked", DISPATCH_QUEUE_SERIAL);
  dispatch_semaphore_t go = dispatch_semaphore_create(0);
  dispatch_async(queue, ^{
    dispatch_semaphore_wait(go, DISPATCH_TIME_FOREVER);
  });
  dispatch_async(queue, ^{
    Require(++steps == 1);
  });
  dispatch_block_t work = ^{
    dispatch_async(queue, ^{
      Require(++steps == 2);
    });
    dispatch_semaphore_signal(go);
    dispatch_sync(queue, ^{
      Require(++steps == 3);
    });
  };
  pthread_t thread;
  pthread_create(&thread, NULL, CallBlock, (__bridge void*)work);
  pthread_join(thread, NULL);
}
- (void)pastSuspended {
  dispatch_queue_t queue = dispatch_queue_create_with_target("inner", NULL, _serial);
  dispatch_suspend(queue);
  dispatch_async(queue, ^{
    ++self->_onSerial;
  });
  dispatch_sync(_serial, ^{
    ++self->_onSerial;
  });
  dispatch_resume(queue);
}
- (void)whileSuspended {
  __block BOOL resumed = NO;
  dispatch_queue_t queue = dispatch_queue_create("suspended", DISPATCH_QUEUE_SERIAL);
  dispatch_suspend(queue);
  dispatch_async(queue, ^{
    Require(resumed);
  });
  dispatch_async(dispatch_get_main_queue(), ^{
    resumed = YES;
    dispatch_resume(queue);
  });
}
- (void)afterAnHour:(id)item {
  dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 3600 * NSEC_PER_SEC), dispatch_get_main_queue(),
                 ^{
                   [item self];
                 });
}
- (void)repeatedly {
  [NSTimer scheduledTimerWithTimeInterval:5
                                   target:self
                                 selector:@selector(tick:)
                                 userInfo:nil
                                  repeats:YES];
}
- (void)tick:(id)unused {
}
- (void)withTimerSource {
  @synchronized(self) {
    if (_source != nil) dispatch_source_cancel(_source);
    _source = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, _serial);
    __weak Later* weakSelf = self;
    dispatch_source_set_event_handler(_source, ^{
      Later* later = weakSelf;
      if (later != nil) ++later->_onSerial;
    });
    dispatch_source_set_timer(_source, DISPATCH_TIME_NOW, NSEC_PER_SEC, 0);
    dispatch_resume(_source);
  }
}
- (void)withDelayedMessage {
  [self performSelector:@selector(cancelled) withObject:nil afterDelay:1];
  [self performSelector:@selector(tick:) withObject:nil afterDelay:2];
  [NSObject cancelPreviousPerformRequestsWithTarget:self selector:@selector(cancelled) object:nil];
}
- (void)cancelled {
  abort();
}
@end
