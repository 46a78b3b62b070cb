// A test finds a line by its comment.

#import "Faulty.h"

@interface Link : NSObject
@property(nonatomic, strong) id first;
@property(nonatomic, strong) id second;
@end

@implementation Link
@end

@implementation Faulty {
  int _count;
  dispatch_block_t _handler;
  NSMutableArray* _children;
  dispatch_source_t _source;
}
- (void)bump {
  ++_count;  // bump
}
- (void)bumpInBackground {
  dispatch_async(dispatch_get_global_queue(0, 0), ^{
    ++self->_count;  // background
  });
}
- (void)bumpTwiceConcurrently {
  [self bumpInBackground];
  [self bumpInBackground];
}
- (void)captureSelf {
  Faulty* strong = self;
  _handler = ^{  // block
    [strong bump];
  };
}
- (void)adoptChild {
  _children = [NSMutableArray array];
  [_children addObject:self];  // child
}
- (void)loseBlock:(dispatch_block_t)block {
  Link* link = [[Link alloc] init];
  link.first = link;
  link.second = block;
}
- (void)crash {
  volatile char* volatile bytes = malloc(1);
  bytes[1] = 0;  // crash
}
- (void)crashAfterDelay {
  [self performSelector:@selector(crash) withObject:nil afterDelay:3600];
}
- (void)crashInTimer {
  [NSTimer scheduledTimerWithTimeInterval:3600
                                   target:self
                                 selector:@selector(crash)
                                 userInfo:nil
                                  repeats:NO];
}
- (void)crashInTimerSource {
  _source =
      dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_global_queue(0, 0));
  dispatch_source_set_event_handler(_source, ^{
    [self crash];
  });
  dispatch_source_set_timer(_source, dispatch_walltime(NULL, 3600 * NSEC_PER_SEC),
                            DISPATCH_TIME_FOREVER, 0);
  dispatch_resume(_source);
}
- (void)useOperationQueue {
  [[[NSOperationQueue alloc] init] addOperationWithBlock:^{
    [self self];
  }];
}
@end

@implementation View
- (void)decode {
  dispatch_async(dispatch_get_global_queue(0, 0), ^{
    [self self];
  });
}
@end
