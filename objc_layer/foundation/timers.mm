// NSTimer. GNUstep's neither copies its block nor ever releases it, so here the block is the
// timer's target, which the timer gives up as it is invalidated.

#import <Foundation/Foundation.h>

#include "objc_layer/blocks.h"

@implementation NSBlock (Timers)

- (void)fireTimer:(NSTimer*)timer {
  void (^const block)(NSTimer*) = static_cast<id>(self);
  block(timer);
}

@end

@implementation NSTimer (Blocks)

- (instancetype)initWithFireDate:(NSDate*)date
                        interval:(NSTimeInterval)interval
                         repeats:(BOOL)repeats
                           block:(void (^)(NSTimer*))block {
  const id copy = [block copy];
  self = [self initWithFireDate:date
                       interval:interval
                         target:copy
                       selector:@selector(fireTimer:)
                       userInfo:nil
                        repeats:repeats];
  [copy release];
  return self;
}

// A timer may always be on time.
- (NSTimeInterval)tolerance {
  return [objc_getAssociatedObject(self, @selector(tolerance)) doubleValue];
}

- (void)setTolerance:(NSTimeInterval)tolerance {
  objc_setAssociatedObject(self, @selector(tolerance), @(tolerance), OBJC_ASSOCIATION_RETAIN);
}

@end
